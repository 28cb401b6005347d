"""Runs models, here or at an endpoint, and keeps what they give. A model is loaded only on request."""
