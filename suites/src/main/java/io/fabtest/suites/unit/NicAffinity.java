package io.fabtest.suites.unit;

import io.fabtest.diagnosis.ProviderName;
import io.fabtest.diagnosis.Versions;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.payload.TemporaryFolder;
import io.fabtest.harness.worker.FabricTest;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.TestSpec;
import io.fabtest.ofi.EndpointType;
import io.fabtest.ofi.Hints;
import io.fabtest.ofi.Libfabric;
import io.fabtest.suites.support.ChildJvm;
import io.fabtest.suites.support.ChildMain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The FI_VERBS_NIC_AFFINITY_* variables only reorder the devices, and wrong ones change nothing.
 * libfabric reads them once, so each setting gets a process of its own.
 */
final class NicAffinity implements FabricTest {
  private static final String ALL = "all";
  private static final String POLICY = "FI_VERBS_NIC_AFFINITY_POLICY";
  private static final String DEVICE = "FI_VERBS_AFFINITY_DEVICE";
  private static final String CONFIG = "FI_VERBS_NIC_AFFINITY_CONFIG";
  private static final String PCI = "0000:00:00.0";
  private static final String NOT_PCI = "no:pci:address";

  /** The names are those of fabtests. The files are in a temporary folder. */
  private enum Setting {
    NONE_SANITY("none", PCI, null),
    MANUAL_SANITY("manual", PCI, "valid"),
    MANUAL_NO_DEVICE("manual", null, "valid"),
    MANUAL_INVALID_DEVICE("manual", NOT_PCI, "valid"),
    MANUAL_MISSING_CONFIG("manual", PCI, "missing"),
    MANUAL_MALFORMED_CONFIG("manual", PCI, "malformed"),
    AUTO_SANITY("auto", PCI, null),
    AUTO_NO_DEVICE("auto", null, null),
    AUTO_INVALID_DEVICE("auto", NOT_PCI, null),
    INVALID_POLICY("no-such-policy", PCI, null);

    final String policy;
    final @Nullable String device;
    final @Nullable String file;

    Setting(String policy, @Nullable String device, @Nullable String file) {
      this.policy = policy;
      this.device = device;
      this.file = file;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public TestSpec spec() {
    Stream<String> settings = Stream.of(Setting.values()).map(Setting::toString);
    return UnitTests.spec(
            "nic_affinity_test", "The NIC affinity policies of verbs only reorder the devices.")
        .endpoints(EndpointType.MSG)
        .accepts(Flag.OP, Stream.concat(Stream.of(ALL), settings).toArray(String[]::new))
        .byDefault(Flag.OP, ALL);
  }

  @Override
  public void run(Session session) {
    if (!session.info().provider().equals("verbs")
        || Versions.isBefore(session.libfabric().version(), "2.6")) {
      throw session.lacks(POLICY + ", which verbs has from libfabric 2.6");
    }
    session.step("list the devices with no policy");
    List<String> baseline = devices(session, Map.of());
    session.expect(!baseline.isEmpty(), "fi_getinfo offers no device to a child process");
    // The last one, so that moving it to the front shows.
    String mapped = baseline.get(baseline.size() - 1);
    try (TemporaryFolder folder = new TemporaryFolder()) {
      Files.writeString(folder.path().resolve("valid"), PCI + " " + mapped + "\n");
      Files.writeString(folder.path().resolve("malformed"), "one-word\n");
      for (Setting setting : Setting.values()) {
        if (session.options().is(Flag.OP, ALL)
            || session.options().is(Flag.OP, setting.toString())) {
          session.step(setting.toString());
          check(
              session,
              setting,
              devices(session, variables(setting, folder.path())),
              baseline,
              mapped);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void check(
      Session session, Setting setting, List<String> found, List<String> baseline, String mapped) {
    Comparator<String> order =
        switch (setting) {
          case MANUAL_SANITY -> Comparator.comparing(device -> !device.equals(mapped));
          // Any order will do, as long as each device's offers stay together.
          case AUTO_SANITY -> Comparator.comparingInt(found::indexOf);
          default -> Comparator.comparingInt(unusedDevice -> 0);
        };
    List<String> expected = baseline.stream().sorted(order).toList();
    // Without hwloc, auto changes nothing.
    boolean unchangedByAuto = setting == Setting.AUTO_SANITY && found.equals(baseline);
    session.expect(
        found.equals(expected) || unchangedByAuto,
        "under %s, fi_getinfo offers %s instead of %s".formatted(setting, found, expected));
  }

  private static Map<String, String> variables(Setting setting, Path folder) {
    Map<String, String> variables = new HashMap<>(Map.of(POLICY, setting.policy));
    if (setting.device != null) {
      variables.put(DEVICE, setting.device);
    }
    if (setting.file != null) {
      variables.put(CONFIG, folder.resolve(setting.file).toString());
    }
    return variables;
  }

  /** The device of each offer, in order. */
  private static List<String> devices(Session session, Map<String, String> variables) {
    try (ChildJvm child =
        new ChildJvm(
            Child.class,
            session.hints().provider("verbs"),
            inherited -> {
              inherited.keySet().removeAll(List.of(POLICY, DEVICE, CONFIG));
              inherited.putAll(variables);
            })) {
      return List.of(child.awaitAnswer(session, "it had listed the devices", String[].class));
    }
  }

  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      ChildMain.run(
          Hints.class,
          (libfabric, hints) -> {
            List<String> first = list(libfabric, hints);
            List<String> second = list(libfabric, hints);
            if (!first.equals(second)) {
              throw new AssertionError(
                  "fi_getinfo offers %s, and then %s".formatted(first, second));
            }
            ChildMain.answer(first);
          });
    }

    private static List<String> list(Libfabric libfabric, Hints hints) {
      return libfabric.getInfo(hints).stream()
          .map(info -> ProviderName.deviceOf(info.domain()))
          .toList();
    }
  }
}
