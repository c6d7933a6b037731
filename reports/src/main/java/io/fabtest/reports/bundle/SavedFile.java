package io.fabtest.reports.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import io.fabtest.harness.util.Json;
import io.fabtest.reports.store.ResultsFile;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * A file of a results folder, whoever wrote it. JSON is redacted string by string, since its
 * escapes would hide a name, and other text line by line.
 */
final class SavedFile {
  private static final ObjectReader JSON =
      Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Path path;
  private final boolean binary;

  SavedFile(Path path) throws IOException {
    this.path = path;
    binary = hasZeroByte(path);
  }

  void showTo(Redactor redactor) throws IOException {
    if (binary) {
      return;
    }
    Optional<JsonNode> whole = wholeJson();
    if (whole.isPresent()) {
      redactor.learn(whole.get());
      return;
    }
    try (BufferedReader lines = lines()) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        Optional<JsonNode> json = json(line);
        if (json.isPresent()) {
          redactor.learn(json.get());
        } else {
          redactor.learnFrom(line);
        }
      }
    }
  }

  /**
   * Writes a redacted copy. Returns false, and writes none, for a binary file: a core dump or an
   * archive may hold any secret.
   */
  boolean copy(Redactor redactor, Path copy) throws IOException {
    if (binary) {
      return false;
    }
    Optional<JsonNode> whole = wholeJson();
    if (whole.isPresent()) {
      Files.writeString(copy, Json.pretty(redacted(whole.get(), redactor)) + "\n");
      return true;
    }
    SettingMasker settings = new SettingMasker();
    try (BufferedReader lines = lines();
        Writer out =
            new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(copy), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        Optional<JsonNode> json = json(line);
        out.write(
            json.isPresent()
                ? Json.write(redacted(json.get(), redactor))
                : redactor.redact(settings.mask(line)));
        out.write('\n');
      }
    }
    return true;
  }

  private static JsonNode redacted(JsonNode json, Redactor redactor) {
    return redactor.redact(SettingMasker.mask(json));
  }

  private Optional<JsonNode> wholeJson() throws IOException {
    return path.toString().endsWith(".json") && Files.size(path) <= ResultsFile.MAX_BYTES
        ? json(new String(Files.readAllBytes(path), UTF_8))
        : Optional.empty();
  }

  private static Optional<JsonNode> json(String text) {
    String body = StringUtils.stripStart(text, BYTE_ORDER_MARK + " \t\r\n");
    try {
      return body.startsWith("{") || body.matches("(?s)\\[\\s*+[{\"].*")
          ? Optional.of(JSON.readTree(body))
          : Optional.empty();
    } catch (JsonProcessingException notJson) {
      return Optional.empty();
    }
  }

  /** Bytes that are not UTF-8 become U+FFFD. */
  private BufferedReader lines() throws IOException {
    return new BufferedReader(new InputStreamReader(Files.newInputStream(path), UTF_8));
  }

  private static boolean hasZeroByte(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      for (byte[] block = in.readNBytes(1 << 16);
          block.length > 0;
          block = in.readNBytes(1 << 16)) {
        if (ArrayUtils.contains(block, (byte) 0)) {
          return true;
        }
      }
      return false;
    }
  }
}
