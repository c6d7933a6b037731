package io.fabtest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabtest.harness.worker.TestSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** Packs a source of tests, with its nested classes, for {@code --tests-jar}. */
final class TestJar {

  /** In the system's folder for temporary files, where the lab's guests have cached nothing. */
  static String of(Class<? extends TestSource> source) throws IOException {
    Path file = Files.createTempFile(source.getSimpleName(), ".jar");
    file.toFile().deleteOnExit();
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
      jar.putNextEntry(new JarEntry("META-INF/services/" + TestSource.class.getName()));
      jar.write(source.getName().getBytes(UTF_8));
      for (Class<?> type : source.getNestMembers()) {
        String name = type.getName().replace('.', '/') + ".class";
        jar.putNextEntry(new JarEntry(name));
        try (InputStream code = type.getResourceAsStream("/" + name)) {
          code.transferTo(jar);
        }
      }
    }
    return file.toString();
  }

  private TestJar() {}
}
