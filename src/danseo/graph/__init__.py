"""The reference graph: walks, evidence, verification, RDF and topics."""
