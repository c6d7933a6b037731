package io.fabtest.harness.run;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.FindingCopy;
import io.fabtest.diagnosis.FindingId;
import io.fabtest.diagnosis.ProviderName;
import io.fabtest.diagnosis.Severity;
import io.fabtest.diagnosis.analysis.CaseAnalyzer;
import io.fabtest.diagnosis.doctor.HostSnapshot;
import io.fabtest.diagnosis.doctor.LoopbackResult;
import io.fabtest.diagnosis.evidence.Evidence;
import io.fabtest.diagnosis.path.PathEnds;
import io.fabtest.harness.UsageException;
import io.fabtest.harness.execution.CaseRecord;
import io.fabtest.harness.execution.EventLoop;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.protocol.CaseRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves checked data between two workers of one host, through each of its NICs in turn. */
final class LoopbackProber {
  private static final String BYTES = "1m";
  private static final String DATAGRAM_BYTES = "1k";

  private record Target(String nic, @Nullable Integer port, @Nullable String address) {}

  private final EventLoop loop;
  private final WorkerPool pool;
  private final int timeoutSeconds;
  private final Map<String, String> env;
  private final List<LoopbackResult> results = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();

  LoopbackProber(EventLoop loop, WorkerPool pool, int timeoutSeconds, Map<String, String> env) {
    this.loop = loop;
    this.pool = pool;
    this.timeoutSeconds = timeoutSeconds;
    this.env = env;
  }

  List<LoopbackResult> results() {
    return results;
  }

  List<Finding> findings() {
    return findings;
  }

  /** Without a provider it takes plain verbs, which needs no IPoIB and starts faster than rxm. */
  void probe(HostSnapshot host, DoctorRequest request, Consumer<String> awaiting) {
    String provider =
        Objects.requireNonNullElse(
            request.provider(), host.facts().devices().isEmpty() ? "tcp" : "verbs");
    ProviderName name = ProviderName.of(provider);
    if (PathEnds.probes(name, host.facts(), null).isEmpty()) {
      throw new UsageException("--probe works with verbs, tcp and udp, and not with " + provider);
    }
    List<Target> targets = name.isVerbs() ? ports(host, request) : interfaces(host, request);
    if (targets.isEmpty()) {
      findings.add(
          (name.isVerbs() ? FindingId.DEVICE_NOT_FOUND : FindingId.NET_NO_IP)
              .draft()
              .host(host.host())
              .seen("no NIC can be probed with " + provider)
              .build());
    }
    for (Target target : targets) {
      awaiting.accept("the loopback through " + target.nic());
      boolean passed = transfer(host.host(), provider, target);
      results.add(
          new LoopbackResult(provider, target.nic(), target.port(), target.address(), passed));
      if (!passed && request.brief()) {
        return;
      }
    }
  }

  private static List<Target> ports(HostSnapshot host, DoctorRequest request) {
    return request.healthOf(host).working().stream()
        .map(port -> new Target(port.device().name(), port.port().number(), best(port.addresses())))
        // Without addresses, -d cannot tell a device's ports apart.
        .collect(
            Collectors.toMap(
                each -> each.nic() + " " + each.address(),
                each -> each,
                (first, later) -> first,
                LinkedHashMap::new))
        .values()
        .stream()
        .toList();
  }

  private static List<Target> interfaces(HostSnapshot host, DoctorRequest request) {
    return host.facts().interfaces().stream()
        .filter(
            nic ->
                request.device() == null
                    ? !nic.addresses().isEmpty()
                    : nic.name().equals(request.device()))
        .map(nic -> new Target(nic.name(), null, best(nic.addresses())))
        .toList();
  }

  /** IPv4 if there is one, since not every provider offers IPv6. */
  private static @Nullable String best(List<String> addresses) {
    return addresses.stream().min(Comparator.comparing(ip -> ip.contains(":"))).orElse(null);
  }

  private boolean transfer(String host, String provider, Target target) {
    String endpoint = ClusterSurvey.endpointOf(provider);
    Options options =
        Options.NONE
            .with(Flag.ENDPOINT, endpoint)
            .with(Flag.SIZES, endpoint.equals("dgram") ? DATAGRAM_BYTES : BYTES)
            .with(Flag.VERIFY, "true")
            .with(Flag.DOMAIN, target.nic());
    String address = target.address();
    CaseRecord record =
        loop.execute(
            pool.acquire(2, env),
            CaseRequest.of(
                CaseRequest.Task.PROBE,
                provider,
                address == null ? options : options.with(Flag.SOURCE, address)),
            timeoutSeconds,
            measurement -> {});
    if (record.failures().isEmpty()) {
      return true;
    }
    findings.add(failure(host, provider, target, record));
    pool.close();
    return false;
  }

  /** The likeliest cause, as an error even where a test would only be skipped. */
  private Finding failure(String host, String provider, Target target, CaseRecord record) {
    Finding cause =
        CaseAnalyzer.findings(new Evidence(provider, timeoutSeconds, record.sides(), List.of()))
            .stream()
            .findFirst()
            .filter(finding -> finding.severity() == Severity.ERROR)
            .orElseGet(
                () ->
                    FindingId.CALL_FAILED.draft().seen(record.failures().get(0).message()).build());
    String failed = "the loopback through " + target.nic() + " failed";
    return FindingCopy.of(cause)
        .severity(Severity.ERROR)
        .host(host)
        .seen(Stream.concat(Stream.of(failed), cause.seen().stream()).toList())
        .causedBy(null)
        .build();
  }
}
