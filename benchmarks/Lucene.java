import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.ko.KoreanAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.FSDirectory;

/** Lucene 8 with Nori as a peer, driven by lucene.py. Its default scoring is BM25, k1 1.2, b 0.75. */
public class Lucene {
    static final Analyzer NORI = new KoreanAnalyzer();
    static final PrintStream OUT = new PrintStream(new BufferedOutputStream(System.out), false, UTF_8);
    static final FieldType TERMS = new FieldType(TextField.TYPE_NOT_STORED);

    static {
        TERMS.setIndexOptions(IndexOptions.DOCS_AND_FREQS); // positions would only slow it down
    }

    public static void main(String[] args) throws Exception {
        try (var folder = FSDirectory.open(Path.of(args[1]))) {
            switch (args[0]) {
                case "index" -> index(folder, Path.of(args[2]), Integer.parseInt(args[3]));
                case "merge" -> merge(folder);
                case "search" -> search(folder);
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
        OUT.flush();
    }

    /** Prints the seconds from opening the records to the commit. */
    static void index(FSDirectory folder, Path records, int threads) throws Exception {
        var config = new IndexWriterConfig(NORI)
            .setOpenMode(IndexWriterConfig.OpenMode.CREATE)
            .setRAMBufferSizeMB(256)
            .setUseCompoundFile(false);
        terms("사전"); // loads the dictionary before the clock starts
        long start = System.nanoTime();
        var pool = Executors.newFixedThreadPool(threads);
        try (var writer = new IndexWriter(folder, config); var lines = Files.newBufferedReader(records)) {
            Callable<Void> work = () -> {
                for (String line; (line = lines.readLine()) != null; ) writer.addDocument(document(line));
                return null;
            };
            for (var done : pool.invokeAll(Collections.nCopies(threads, work))) done.get();
            writer.commit();
            OUT.println((System.nanoTime() - start) / 1e9);
        } finally {
            pool.shutdown();
        }
    }

    static Document document(String line) {
        var strings = strings(line);
        var document = new Document();
        for (int i = 0; i < strings.size(); i += 2) {
            String key = strings.get(i), value = strings.get(i + 1);
            document.add(new StoredField(key, value));
            if (!key.equals("_id")) document.add(new Field("terms", value, TERMS));
        }
        return document;
    }

    /** The keys and values, in turn, of a JSON object that holds only strings. The JDK has no parser. */
    static List<String> strings(String json) {
        var strings = new ArrayList<String>();
        for (int i = json.indexOf('"'); i >= 0; i = json.indexOf('"', i + 1)) {
            var string = new StringBuilder();
            for (char c; (c = json.charAt(++i)) != '"'; string.append(c)) {
                if (c != '\\') continue;
                c = json.charAt(++i);
                if (c == 'u') c = (char) Integer.parseInt(json, i + 1, (i += 4) + 1, 16);
                else c = "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(c));
            }
            strings.add(string.toString());
        }
        return strings;
    }

    /** One segment is the fastest to search. */
    static void merge(FSDirectory folder) throws IOException {
        try (var writer = new IndexWriter(folder, new IndexWriterConfig(NORI))) {
            writer.forceMerge(1);
        }
    }

    /** Answers rounds of queries: in, a tab-separated line; out, the seconds and a line of ids a query. */
    static void search(FSDirectory folder) throws IOException {
        var reader = DirectoryReader.open(folder);
        var searcher = new IndexSearcher(reader);
        searcher.setQueryCache(null);
        var ids = new String[reader.maxDoc()];
        for (int i = 0; i < ids.length; i++) ids[i] = reader.document(i, Set.of("_id")).get("_id");

        var rounds = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String round; (round = rounds.readLine()) != null; OUT.flush()) {
            var queries = round.split("\t");
            var rankings = new ArrayList<List<String>>();
            long start = System.nanoTime();
            for (var query : queries) rankings.add(rank(searcher, ids, query));
            OUT.println((System.nanoTime() - start) / 1e9);
            for (var ranking : rankings) OUT.println(String.join("\t", ranking));
        }
    }

    static List<String> rank(IndexSearcher searcher, String[] ids, String text) throws IOException {
        var query = new BooleanQuery.Builder();
        for (var term : terms(text)) query.add(new TermQuery(new Term("terms", term)), BooleanClause.Occur.SHOULD);
        var top = TopScoreDocCollector.create(10, 10); // counts no further, so it can skip blocks
        searcher.search(query.build(), top);
        var ranking = new ArrayList<String>();
        for (var hit : top.topDocs().scoreDocs) ranking.add(ids[hit.doc]);
        return ranking;
    }

    static List<String> terms(String text) throws IOException {
        var terms = new ArrayList<String>();
        try (var stream = NORI.tokenStream("terms", text)) {
            var term = stream.addAttribute(CharTermAttribute.class);
            stream.reset();
            while (stream.incrementToken()) terms.add(term.toString());
            stream.end();
        }
        return terms;
    }
}
