package io.fabtest.harness.sweep.analysis;

import static io.fabtest.diagnosis.FindingId.ADDR_IN_USE;
import static io.fabtest.diagnosis.FindingId.CQ_TOO_LARGE;
import static io.fabtest.diagnosis.FindingId.DEVICE_ACCESS;
import static io.fabtest.diagnosis.FindingId.DEVICE_FATAL;
import static io.fabtest.diagnosis.FindingId.DEVICE_NONE;
import static io.fabtest.diagnosis.FindingId.DEVICE_NOT_FOUND;
import static io.fabtest.diagnosis.FindingId.DRIVER_MISSING;
import static io.fabtest.diagnosis.FindingId.GETINFO_NO_MATCH;
import static io.fabtest.diagnosis.FindingId.GID_ZERO;
import static io.fabtest.diagnosis.FindingId.GPU_BAR_SMALL;
import static io.fabtest.diagnosis.FindingId.GPU_CALL_FAILED;
import static io.fabtest.diagnosis.FindingId.GPU_DIRECT_UNAVAILABLE;
import static io.fabtest.diagnosis.FindingId.GPU_DRIVER_MISSING;
import static io.fabtest.diagnosis.FindingId.GPU_LIBRARY_UNSUPPORTED;
import static io.fabtest.diagnosis.FindingId.GPU_NOT_FOUND;
import static io.fabtest.diagnosis.FindingId.GPU_PROVIDER_UNSUPPORTED;
import static io.fabtest.diagnosis.FindingId.HOST_LIMIT;
import static io.fabtest.diagnosis.FindingId.HOST_UNREACHABLE;
import static io.fabtest.diagnosis.FindingId.MR_FAILED;
import static io.fabtest.diagnosis.FindingId.MR_GPU;
import static io.fabtest.diagnosis.FindingId.MR_MEMLOCK;
import static io.fabtest.diagnosis.FindingId.NET_NO_IP;
import static io.fabtest.diagnosis.FindingId.NET_WRONG_PARENT;
import static io.fabtest.diagnosis.FindingId.PCIE_ACS;
import static io.fabtest.diagnosis.FindingId.PCIE_DEGRADED;
import static io.fabtest.diagnosis.FindingId.PCIE_IOMMU_TRANSLATES;
import static io.fabtest.diagnosis.FindingId.PORT_DOWN;
import static io.fabtest.diagnosis.FindingId.PORT_FLAPPING;
import static io.fabtest.diagnosis.FindingId.PROVIDER_MISSING;
import static io.fabtest.diagnosis.FindingId.WORKER_CRASHED;
import static io.fabtest.diagnosis.FindingId.WORKER_INTERNAL_ERROR;
import static io.fabtest.diagnosis.FindingId.WORKER_UNRESPONSIVE;

import io.fabtest.diagnosis.Finding;
import io.fabtest.diagnosis.FindingCopy;
import io.fabtest.diagnosis.FindingId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Corrects the host that a failed case's findings name. A case sees only its two hosts, so it may
 * name the one that reported an error. A sweep also knows which of them works with others.
 */
public final class Attribution {
  /** A host's own state proves these. Either end, or the path, can cause any other finding. */
  private static final Set<FindingId> ABOUT_ITS_OWN_HOST =
      EnumSet.of(
          ADDR_IN_USE,
          CQ_TOO_LARGE,
          DEVICE_ACCESS,
          DEVICE_FATAL,
          DEVICE_NONE,
          DEVICE_NOT_FOUND,
          DRIVER_MISSING,
          GETINFO_NO_MATCH,
          GID_ZERO,
          GPU_BAR_SMALL,
          GPU_CALL_FAILED,
          GPU_DIRECT_UNAVAILABLE,
          GPU_DRIVER_MISSING,
          GPU_LIBRARY_UNSUPPORTED,
          GPU_NOT_FOUND,
          GPU_PROVIDER_UNSUPPORTED,
          HOST_LIMIT,
          HOST_UNREACHABLE,
          MR_FAILED,
          MR_GPU,
          MR_MEMLOCK,
          NET_NO_IP,
          NET_WRONG_PARENT,
          PCIE_ACS,
          PCIE_DEGRADED,
          PCIE_IOMMU_TRANSLATES,
          PORT_DOWN,
          PORT_FLAPPING,
          PROVIDER_MISSING,
          WORKER_CRASHED,
          WORKER_INTERNAL_ERROR,
          WORKER_UNRESPONSIVE);

  private Attribution() {}

  /** For a pair, neither of whose hosts is known to be at fault. */
  public static List<Finding> toPair(List<Finding> findings) {
    return findings.stream()
        .map(finding -> isAboutItsOwnHost(finding) ? finding : withHost(finding, null))
        .toList();
  }

  /** For a suspect that the other pairs prove to be the cause: the first finding names it. */
  static List<Finding> toSuspect(List<Finding> findings, String suspect) {
    List<Finding> corrected = new ArrayList<>(withoutPartner(findings, suspect));
    if (!corrected.isEmpty() && !isAboutItsOwnHost(corrected.get(0))) {
      corrected.set(0, withHost(corrected.get(0), suspect));
    }
    return corrected;
  }

  /** For a suspect whose own findings already name it. The partner's copy of one is left out. */
  static List<Finding> withoutPartner(List<Finding> findings, String suspect) {
    List<String> ownIds =
        findings.stream()
            .filter(finding -> suspect.equals(finding.host()))
            .map(Finding::id)
            .toList();
    return findings.stream()
        .filter(finding -> suspect.equals(finding.host()) || !ownIds.contains(finding.id()))
        .map(finding -> suspect.equals(finding.host()) ? finding : withHost(finding, null))
        .toList();
  }

  private static boolean isAboutItsOwnHost(Finding finding) {
    return ABOUT_ITS_OWN_HOST.stream().anyMatch(finding::is);
  }

  private static Finding withHost(Finding finding, @Nullable String host) {
    if (Objects.equals(finding.host(), host)) {
      return finding;
    }
    String title =
        FindingId.parse(finding.id())
            .map(id -> id.draft().host(host).build().title())
            .orElse(finding.title());
    return FindingCopy.of(finding).host(host).title(title).build();
  }
}
