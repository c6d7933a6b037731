package io.fabtest.reports.store;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fabtest.harness.UsageException;
import io.fabtest.harness.result.RunResult;
import io.fabtest.harness.util.IoErrors;
import io.fabtest.harness.util.Json;
import io.fabtest.reports.format.Formats;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** Writes a whole results.json, and reads one or says what is wrong with it. */
public final class ResultsFile {
  public static final String NAME = "results.json";
  public static final long MAX_BYTES = 256L << 20;

  private static final int READ_ATTEMPTS = 3;
  private static final JsonMapper MAPPER =
      Json.MAPPER
          .rebuild()
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .build();

  private ResultsFile() {}

  public static void write(RunResult run, Path file) {
    AtomicFiles.write(
        file, out -> Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, run));
  }

  /**
   * A run that is still going may append to the opened file, so an error then means: read again.
   */
  public static RunResult read(Path file) {
    for (int attempt = 1; ; attempt++) {
      long length = file.toFile().length();
      try {
        return readOnce(file);
      } catch (UsageException e) {
        if (attempt == READ_ATTEMPTS || file.toFile().length() == length) {
          throw e;
        }
      }
    }
  }

  private static RunResult readOnce(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw cannotRead(file, "it is larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
      }
      try (InputStream in = Files.newInputStream(file)) {
        return convert(MAPPER.readTree(in), file);
      }
    } catch (JsonEOFException e) {
      throw cannotRead(file, "it is cut short" + line(e));
    } catch (StreamConstraintsException e) {
      throw cannotRead(file, "it is nested too deeply, or holds too long a value");
    } catch (JsonProcessingException e) {
      throw cannotRead(file, "it is not valid JSON" + line(e));
    } catch (IOException e) {
      throw cannotRead(file, IoErrors.reason(e));
    } catch (OutOfMemoryError e) {
      throw cannotRead(file, "it does not fit in Java's memory");
    }
  }

  private static RunResult convert(JsonNode tree, Path file) throws JsonProcessingException {
    if (tree.isMissingNode()) {
      throw cannotRead(file, "it is empty");
    }
    long format = tree.path("format").asLong();
    if (format > RunResult.FORMAT) {
      throw cannotRead(
          file,
          "it has format %d, and this fabtest reads format %d. Use a newer fabtest"
              .formatted(format, RunResult.FORMAT));
    }
    if (format < 1) {
      throw cannotRead(file, "it has no \"format\" number, so fabtest did not write it");
    }
    try {
      ResultsUpgrader.fill(tree, RunResult.class, "");
      return MAPPER.treeToValue(SavedSecrets.masked(tree), RunResult.class);
    } catch (ResultsUpgrader.MissingFieldException e) {
      throw cannotRead(file, e.getMessage() + " is missing");
    } catch (InvalidFormatException e) {
      throw cannotRead(file, fieldPath(e) + " cannot be \"" + e.getValue() + "\"");
    } catch (JsonMappingException e) {
      throw cannotRead(file, fieldPath(e) + " has the wrong kind of value");
    }
  }

  private static String fieldPath(JsonMappingException e) {
    return e.getPath().stream()
        .map(at -> at.getFieldName() == null ? "[" + at.getIndex() + "]" : "." + at.getFieldName())
        .collect(Collectors.joining());
  }

  private static String line(JsonProcessingException e) {
    JsonLocation at = e.getLocation();
    return at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
  }

  private static UsageException cannotRead(Path file, String why) {
    return new UsageException(Formats.line("cannot read results from " + file + ": " + why));
  }
}
