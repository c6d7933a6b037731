package io.fabtest.diagnosis.doctor;

import static io.fabtest.diagnosis.FindingId.HOSTS_DIFFER;
import static io.fabtest.diagnosis.FindingId.NET_LINK_LAYER_MISMATCH;
import static io.fabtest.diagnosis.FindingId.NET_MTU_MISMATCH;
import static io.fabtest.diagnosis.FindingId.RXM_EAGER_MISMATCH;
import static java.util.Objects.requireNonNullElse;

import io.fabtest.diagnosis.Draft;
import io.fabtest.diagnosis.Severity;
import io.fabtest.diagnosis.Versions;
import io.fabtest.diagnosis.evidence.Library;
import io.fabtest.diagnosis.host.HostFacts.Gid;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares the two sides of a test, on the devices that they use where those are known. */
public record HostComparison(
    HostSnapshot server,
    HostSnapshot client,
    @Nullable String serverDevice,
    @Nullable String clientDevice) {
  private static final String BUFFER_SIZE = "FI_OFI_RXM_BUFFER_SIZE";
  private static final String EAGER_LIMIT = "FI_OFI_RXM_EAGER_LIMIT";
  private static final long DEFAULT_BUFFER_SIZE = 16384;

  /**
   * Empty if rxm's eager limit is the same on both sides.
   *
   * @param overVerbs whether rxm runs over verbs, and not over tcp
   */
  public Optional<Draft> eagerMismatch(boolean overVerbs) {
    long onServer = eagerLimit(server, overVerbs);
    long onClient = eagerLimit(client, overVerbs);
    if (onServer == onClient) {
      return Optional.empty();
    }
    String name = bufferSize(server) == bufferSize(client) ? EAGER_LIMIT : BUFFER_SIZE;
    HostSnapshot changed = onServer == DEFAULT_BUFFER_SIZE ? client : server;
    return Optional.of(
        RXM_EAGER_MISMATCH
            .draft()
            .host(changed.host())
            .cause(describe("The eager limit", onServer + " bytes", onClient + " bytes") + ".")
            .seen(describeVariable(name)));
  }

  /** rxm reads FI_OFI_RXM_EAGER_LIMIT only over tcp, and only up to libfabric 1.19. */
  private static long eagerLimit(HostSnapshot side, boolean overVerbs) {
    Library library = side.library();
    boolean read = !overVerbs && library != null && Versions.isBefore(library.version(), "1.20");
    return Math.max(
        bufferSize(side), read ? RxmSizing.numericVariable(side.env(), EAGER_LIMIT, 0) : 0);
  }

  private static long bufferSize(HostSnapshot side) {
    return RxmSizing.numericVariable(side.env(), BUFFER_SIZE, DEFAULT_BUFFER_SIZE);
  }

  public Optional<Draft> linkLayerMismatch() {
    return describeIfDisjoint(
            "the link layer",
            rdmaPort -> server.lacksLinkLayer(rdmaPort) ? null : rdmaPort.port().linkLayer())
        .map(seen -> NET_LINK_LAYER_MISMATCH.draft().seen(seen));
  }

  /**
   * Names the side whose RoCE MTU is smaller. Ethernet MTUs of 4200 and 9000 give the same one, and
   * InfiniBand negotiates its own.
   */
  public Optional<Draft> mtuMismatch() {
    Function<RdmaPort, @Nullable Integer> roce = rdmaPort -> rdmaPort.roceMtu().orElse(null);
    Function<RdmaPort, @Nullable Integer> ethernet =
        rdmaPort -> rdmaPort.isEthernet() && !server.listed() ? rdmaPort.mtu().orElse(null) : null;
    return describeIfDisjoint(server.listed() ? "RoCE's MTU" : "so RoCE's MTU", roce)
        .map(
            seen -> {
              int onServer = values(server, serverDevice, roce).first();
              int onClient = values(client, clientDevice, roce).first();
              Draft draft =
                  NET_MTU_MISMATCH.draft().host((onServer < onClient ? server : client).host());
              describeIfDisjoint("the MTU", ethernet).ifPresent(draft::seen);
              return draft.seen(seen).cause("The two NICs' MTUs differ.");
            });
  }

  /** A note on what else differs. */
  Optional<Draft> differences() {
    List<String> seen = new ArrayList<>();
    addIfDifferent(
        "libfabric",
        side -> Optional.ofNullable(side.library()).map(Library::version).orElse("missing"),
        seen);
    addIfDifferent("the kernel", side -> side.facts().kernel(), seen);
    describeIfDisjoint("the model", rdmaPort -> rdmaPort.device().model()).ifPresent(seen::add);
    describeIfDisjoint("the firmware", rdmaPort -> rdmaPort.device().firmware())
        .ifPresent(seen::add);
    describeIfDisjoint("the rate in Gb/s", rdmaPort -> rdmaPort.port().gbitPerSec())
        .ifPresent(seen::add);
    describeIfDisjoint("rdma_cm's TOS", rdmaPort -> rdmaPort.port().tos()).ifPresent(seen::add);
    describeIfDisjoint("the newest GID type", HostComparison::newestGidType).ifPresent(seen::add);
    TreeSet<String> names = new TreeSet<>(server.env().keySet());
    names.addAll(client.env().keySet());
    names.forEach(name -> addIfDifferent(name, side -> side.env().get(name), seen));
    Draft note = HOSTS_DIFFER.draft().severity(Severity.NOTE);
    seen.forEach(note::seen);
    return seen.isEmpty() ? Optional.empty() : Optional.of(note);
  }

  private static @Nullable String newestGidType(RdmaPort rdmaPort) {
    return rdmaPort.port().gids().stream()
        .map(Gid::type)
        .filter(Objects::nonNull)
        .max(String::compareTo)
        .orElse(null);
  }

  private void addIfDifferent(
      String what, Function<HostSnapshot, @Nullable String> value, List<String> seen) {
    if (!Objects.equals(value.apply(server), value.apply(client))) {
      seen.add(describe(what, value.apply(server), value.apply(client)));
    }
  }

  private String describeVariable(String name) {
    return describe(name, server.env().get(name), client.env().get(name));
  }

  /**
   * Describes the value if both sides' active ports have one, and the sides have none in common.
   */
  private <T extends Comparable<T>> Optional<String> describeIfDisjoint(
      String what, Function<RdmaPort, @Nullable T> value) {
    TreeSet<T> onServer = values(server, serverDevice, value);
    TreeSet<T> onClient = values(client, clientDevice, value);
    if (onServer.isEmpty()
        || onClient.isEmpty()
        || onServer.stream().anyMatch(onClient::contains)) {
      return Optional.empty();
    }
    return Optional.of(describe(what, onServer.first().toString(), onClient.first().toString()));
  }

  private static <T extends Comparable<T>> TreeSet<T> values(
      HostSnapshot side, @Nullable String device, Function<RdmaPort, @Nullable T> value) {
    TreeSet<T> values = new TreeSet<>();
    for (RdmaPort rdmaPort : RdmaPort.of(side.facts(), device)) {
      T found = value.apply(rdmaPort);
      if (rdmaPort.port().active() && found != null) {
        values.add(found);
      }
    }
    return values;
  }

  private String describe(String what, @Nullable String onServer, @Nullable String onClient) {
    boolean oneHost = server.host().equals(client.host());
    return "%s is %s on %s and %s on %s"
        .formatted(
            what,
            requireNonNullElse(onServer, "unset"),
            oneHost ? "the server" : server.host(),
            requireNonNullElse(onClient, "unset"),
            oneHost ? "the client" : client.host());
  }
}
