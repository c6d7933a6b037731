package io.fabtest.harness.payload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fabtest.diagnosis.Versions;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JDK or a runtime, by its folder. */
public record JavaRuntime(Path home) {
  /** The parts of Java that a runtime holds. */
  public enum Modules {
    /** For a worker with the built-in tests. */
    WORKER("java.base,java.logging,java.management,jdk.unsupported", "lib/worker-runtime"),
    /** For the supervisor, and for other people's tests. */
    ALL("java.se,jdk.charsets,jdk.unsupported,jdk.zipfs", "runtime");

    private final String names;
    private final String folder;

    Modules(String names, String folder) {
      this.names = names;
      this.folder = folder;
    }

    /** Where a self-contained installation has this runtime. */
    public Path in(Path installation) {
      return installation.resolve(folder);
    }
  }

  private static final Path INSTALLED_JDKS = Path.of("/usr/lib/jvm");

  /** Class-data archives are large and are made again on the host; the rest is for developers. */
  private static final Pattern NEEDED =
      Pattern.compile(
          "runtime/(release|bin/java|(conf|legal)/.*|lib/(?!.*\\.jsa$|src\\.zip|ct\\.sym).*)");

  /** An ELF file lists the symbol versions that it needs near its start. */
  private static final int ELF_TABLES_BYTES = 1 << 20;

  private static final Pattern GLIBC_SYMBOL = Pattern.compile("GLIBC_(2\\.\\d+)");

  public static JavaRuntime running() {
    return new JavaRuntime(Path.of(System.getProperty("java.home")));
  }

  /** The CPU type of this host's runtimes, as {@code uname -m} gives it. */
  public static String cpu() {
    return System.getProperty("os.arch").replace("amd64", "x86_64");
  }

  /**
   * Makes a runtime in a new folder, with the newest JDK whose jlink works. Some distributions put
   * the modules that jlink needs in a package of their own.
   */
  public static JavaRuntime link(Modules modules, Path target) throws IOException {
    IOException failure = new IOException("there is no JDK with jlink in " + INSTALLED_JDKS);
    for (JavaRuntime jdk : jdksNewestFirst(INSTALLED_JDKS)) {
      try {
        Programs.run(
            List.of(
                jdk.home + "/bin/jlink",
                "-J-XX:TieredStopAtLevel=1",
                "-J-XX:+UseSerialGC",
                "--add-modules=" + modules.names,
                "--strip-java-debug-attributes",
                "--no-header-files",
                "--no-man-pages",
                "--output=" + target));
        return new JavaRuntime(target);
      } catch (IOException cannotLink) {
        failure = cannotLink;
        TemporaryFolder.remove(target.toFile());
      }
    }
    throw failure;
  }

  /** The running JDK and those in a folder, but none older than the running one. */
  static List<JavaRuntime> jdksNewestFirst(Path folder) throws IOException {
    List<JavaRuntime> candidates = new ArrayList<>(List.of(running()));
    if (Files.isDirectory(folder)) {
      try (Stream<Path> homes = Files.list(folder)) {
        homes.filter(Files::isDirectory).sorted().map(JavaRuntime::new).forEach(candidates::add);
      }
    }
    return candidates.stream()
        .filter(jdk -> Files.isExecutable(jdk.home.resolve("bin/jlink")))
        .filter(jdk -> !Versions.isBefore(jdk.version(), "" + Runtime.version().feature()))
        .sorted(Comparator.comparing(JavaRuntime::version, Versions::compare).reversed())
        .toList();
  }

  /** Such as 25.0.3; empty if the folder does not say. */
  public String version() {
    Properties release = new Properties();
    try (Reader reader = Files.newBufferedReader(home.resolve("release"), ISO_8859_1)) {
      release.load(reader);
    } catch (IOException notAJdk) {
      return "";
    }
    return release.getProperty("JAVA_VERSION", "").replace("\"", "");
  }

  /** The oldest glibc on which it runs, such as 2.17; empty if it does not use glibc. */
  public String oldestGlibc() throws IOException {
    List<String> versions = new ArrayList<>();
    for (WorkerFile file : files()) {
      if (file.name().matches(".*(bin/java|/lib(jvm|jli|java|net|nio)\\.so)")) {
        try (var in = file.content().open()) {
          String tables = new String(in.readNBytes(ELF_TABLES_BYTES), ISO_8859_1);
          GLIBC_SYMBOL.matcher(tables).results().forEach(match -> versions.add(match.group(1)));
        }
      }
    }
    return versions.stream().max(Versions::compare).orElse("");
  }

  /** Makes this, without its tools, the runtime of an installation. */
  public JavaRuntime copyInto(Path installation) throws IOException {
    for (WorkerFile file : files()) {
      file.writeInto(installation);
    }
    return new JavaRuntime(Modules.ALL.in(installation));
  }

  List<WorkerFile> files() throws IOException {
    return WorkerFile.under(home, "runtime").stream()
        .filter(file -> NEEDED.matcher(file.name()).matches())
        .toList();
  }
}
