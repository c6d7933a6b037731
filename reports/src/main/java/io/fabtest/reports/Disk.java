package io.fabtest.reports;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.fabtest.harness.UsageException;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** File operations that leave no half-written file and fail in plain words. */
final class Disk {
  /** Produces a file's bytes. */
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private Disk() {}

  static void write(Path file, Content content) {
    Path draft = draftIn(file.resolveSibling(""));
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      content.writeTo(bytes);
      try (FileOutputStream out = new FileOutputStream(Files.createFile(draft).toFile())) {
        bytes.writeTo(out);
        // A network file system may tell of a full disk only here.
        out.getFD().sync();
      }
      Files.move(draft, file, ATOMIC_MOVE);
    } catch (IOException e) {
      draft.toFile().delete();
      throw cannotWrite(file, e);
    }
  }

  /** Writes a byte, since a full disk still takes empty files. */
  static void checkWritable(Path folder) throws IOException {
    Path draft = draftIn(folder);
    try {
      Files.write(draft, new byte[1]);
    } finally {
      draft.toFile().delete();
    }
  }

  /** Deletes a file or a folder, following no link. */
  static void delete(Path path) {
    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(path)) {
      for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw cannotWrite(path, e);
    }
  }

  static UsageException cannotWrite(Path file, IOException e) {
    return new UsageException(
        "cannot write " + file + ": " + why(e) + ". What was saved before is intact.", e);
  }

  static String why(IOException e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (e instanceof FileAlreadyExistsException file) {
      return file.getFile() + " is not a folder";
    }
    if (e instanceof FileSystemException file && file.getReason() != null) {
      return file.getReason();
    }
    return String.valueOf(e.getMessage());
  }

  private static Path draftIn(Path folder) {
    return folder.resolve(".draft-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }
}
