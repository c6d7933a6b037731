package io.fabtest.harness.run;

import io.fabtest.diagnosis.CausalOrder;
import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.FindingCopy;
import io.fabtest.diagnosis.ProviderName;
import io.fabtest.diagnosis.Severity;
import io.fabtest.diagnosis.analysis.CaseAnalyzer;
import io.fabtest.diagnosis.doctor.GpuRegistration;
import io.fabtest.diagnosis.doctor.HostSnapshot;
import io.fabtest.diagnosis.doctor.RdmaPort;
import io.fabtest.diagnosis.evidence.Evidence;
import io.fabtest.diagnosis.evidence.Failure;
import io.fabtest.diagnosis.evidence.Side;
import io.fabtest.diagnosis.host.GpuFacts;
import io.fabtest.diagnosis.host.HostFacts;
import io.fabtest.harness.execution.EventLoop;
import io.fabtest.harness.execution.Participant;
import io.fabtest.harness.launch.Deployment;
import io.fabtest.harness.option.Flag;
import io.fabtest.harness.option.Options;
import io.fabtest.harness.protocol.CaseRequest;
import io.fabtest.harness.result.DoctorResult;
import io.fabtest.harness.util.MonotonicClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** For doctor, has each NIC that serves a GPU register that GPU's memory. */
final class GpuRegistrationProber {
  private final DoctorRequest request;
  private final EventLoop loop = new EventLoop(MonotonicClock.SYSTEM);
  private final List<GpuRegistration> results = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();

  GpuRegistrationProber(DoctorRequest request) {
    this.request = request;
  }

  /** It starts no worker unless a host has both a GPU and an active RDMA port. */
  DoctorResult addTo(DoctorResult checked) {
    Deployment deployment = request.deployment();
    int workers = deployment.isOneHost() ? 1 : deployment.workers().size();
    try (WorkerPool pool = WorkerPool.launching(loop, deployment)) {
      for (HostSnapshot host : checked.distinctHosts()) {
        for (HostFacts.Device nic : nicsOf(host)) {
          Participant worker =
              pool.acquire(workers, Map.of()).stream()
                  .filter(each -> each.host().equals(host.host()))
                  .findFirst()
                  .orElseThrow();
          if (probe(worker, host, nic) == GpuRegistration.Result.FAILED) {
            pool.close();
          }
        }
      }
    }
    List<Finding> all = Stream.concat(checked.findings().stream(), findings.stream()).toList();
    return new DoctorResult(
        CausalOrder.of(all), checked.hosts(), checked.probed(), checked.loopback(), results);
  }

  /** Where sysfs shows no path from a GPU to any NIC, each NIC may serve one. */
  private List<HostFacts.Device> nicsOf(HostSnapshot host) {
    List<String> nearest =
        gpusOf(host).flatMap(gpu -> gpu.nearestNics().stream()).map(GpuFacts.NicPath::nic).toList();
    boolean rdma = request.provider() == null || ProviderName.of(request.provider()).isVerbs();
    if (!rdma || gpusOf(host).findAny().isEmpty()) {
      return List.of();
    }
    return RdmaPort.of(host.facts(), request.device()).stream()
        .filter(each -> each.port().active())
        .map(RdmaPort::device)
        .distinct()
        .filter(
            nic -> nearest.isEmpty() || request.device() != null || nearest.contains(nic.name()))
        .toList();
  }

  private GpuRegistration.Result probe(
      Participant worker, HostSnapshot host, HostFacts.Device nic) {
    String provider = Objects.requireNonNullElse(request.provider(), "verbs");
    boolean nvidia = gpusOf(host).anyMatch(gpu -> gpu.vendor() == GpuFacts.Vendor.NVIDIA);
    Options options =
        Options.NONE
            .with(Flag.ENDPOINT, ClusterSurvey.endpointOf(provider))
            .with(Flag.DOMAIN, nic.name())
            .with(Flag.DEVICE_MEMORY, nvidia ? "cuda" : "rocr");
    int timeout = request.deployment().timeoutSeconds();
    Side side =
        loop.execute(
                List.of(new Participant(0, worker.host(), worker.worker())),
                CaseRequest.of(CaseRequest.Task.GPU_PROBE, provider, options),
                timeout,
                measurement -> {})
            .sides()
            .get(0);
    GpuRegistration.Result result = resultOf(side);
    results.add(new GpuRegistration(host.host(), nic.name(), side.gpu().orElse(null), result));
    CaseAnalyzer.findings(new Evidence(provider, timeout, List.of(side), List.of())).stream()
        .findFirst()
        .filter(cause -> result != GpuRegistration.Result.REGISTERED)
        .ifPresent(cause -> add(cause, result, nic));
    return result;
  }

  /** What keeps the probe from trying is no fault of the fabric, and is said once for a host. */
  private void add(Finding cause, GpuRegistration.Result result, HostFacts.Device nic) {
    if (result == GpuRegistration.Result.FAILED) {
      findings.add(
          FindingCopy.of(cause)
              .severity(Severity.ERROR)
              .alsoSeen(nic.name() + " could not register GPU memory")
              .build());
    } else if (findings.stream()
        .noneMatch(
            known -> known.id().equals(cause.id()) && Objects.equals(known.host(), cause.host()))) {
      findings.add(
          FindingCopy.of(cause)
              .severity(Severity.WARNING)
              .alsoSeen("GPU memory was not probed")
              .build());
    }
  }

  private static GpuRegistration.Result resultOf(Side side) {
    Failure failure = side.failure();
    if (failure == null) {
      return GpuRegistration.Result.REGISTERED;
    }
    return side.gpu().isEmpty() || failure.kind().rulesOutGpuMemory()
        ? GpuRegistration.Result.NOT_TRIED
        : GpuRegistration.Result.FAILED;
  }

  private static Stream<GpuFacts.Card> gpusOf(HostSnapshot host) {
    return Stream.ofNullable(host.facts().gpus())
        .flatMap(gpus -> gpus.cards().stream())
        .filter(gpu -> gpu.hasComputeDriver() && !gpu.display());
  }
}
