package io.fabtest.diagnosis;

import static io.fabtest.diagnosis.FindingId.ADDR_IN_USE;
import static io.fabtest.diagnosis.FindingId.AH_CREATE_FAILED;
import static io.fabtest.diagnosis.FindingId.CALL_FAILED;
import static io.fabtest.diagnosis.FindingId.CM_FAILED;
import static io.fabtest.diagnosis.FindingId.CM_REFUSED;
import static io.fabtest.diagnosis.FindingId.CM_REJECTED_CONSUMER;
import static io.fabtest.diagnosis.FindingId.CM_REJECTED_NO_LISTENER;
import static io.fabtest.diagnosis.FindingId.CM_REJECTED_OTHER;
import static io.fabtest.diagnosis.FindingId.CM_ROUTE_FAILED;
import static io.fabtest.diagnosis.FindingId.CM_UNREACHABLE;
import static io.fabtest.diagnosis.FindingId.CQ_CREATE_FAILED;
import static io.fabtest.diagnosis.FindingId.CQ_ERROR;
import static io.fabtest.diagnosis.FindingId.CQ_TOO_LARGE;
import static io.fabtest.diagnosis.FindingId.DATA_CORRUPT;
import static io.fabtest.diagnosis.FindingId.DEVICE_ACCESS;
import static io.fabtest.diagnosis.FindingId.DEVICE_COMMAND_FAILED;
import static io.fabtest.diagnosis.FindingId.DEVICE_EXHAUSTED;
import static io.fabtest.diagnosis.FindingId.DEVICE_FATAL;
import static io.fabtest.diagnosis.FindingId.DEVICE_GUID_ZERO;
import static io.fabtest.diagnosis.FindingId.DEVICE_NONE;
import static io.fabtest.diagnosis.FindingId.DEVICE_NOT_FOUND;
import static io.fabtest.diagnosis.FindingId.DRIVER_MISSING;
import static io.fabtest.diagnosis.FindingId.EP_OPEN_FAILED;
import static io.fabtest.diagnosis.FindingId.GETINFO_NO_MATCH;
import static io.fabtest.diagnosis.FindingId.GID_ZERO;
import static io.fabtest.diagnosis.FindingId.GPU_DOORBELL_UNMAPPED;
import static io.fabtest.diagnosis.FindingId.HOST_LIMIT;
import static io.fabtest.diagnosis.FindingId.MPI_COMPONENT_MISSING;
import static io.fabtest.diagnosis.FindingId.MR_FAILED;
import static io.fabtest.diagnosis.FindingId.MR_GPU;
import static io.fabtest.diagnosis.FindingId.MR_MEMLOCK;
import static io.fabtest.diagnosis.FindingId.MSG_TRUNCATED;
import static io.fabtest.diagnosis.FindingId.NET_DUPLICATE_IP;
import static io.fabtest.diagnosis.FindingId.NET_IP_BLOCKED;
import static io.fabtest.diagnosis.FindingId.NET_LINK_LAYER_MISMATCH;
import static io.fabtest.diagnosis.FindingId.NET_MTU_MISMATCH;
import static io.fabtest.diagnosis.FindingId.NET_NO_IP;
import static io.fabtest.diagnosis.FindingId.NET_NO_NEIGHBOUR;
import static io.fabtest.diagnosis.FindingId.NET_NO_ROUTE;
import static io.fabtest.diagnosis.FindingId.NET_PACKET_LOSS;
import static io.fabtest.diagnosis.FindingId.NET_RDMA_BLOCKED;
import static io.fabtest.diagnosis.FindingId.NET_VLAN_MISMATCH;
import static io.fabtest.diagnosis.FindingId.NET_WRONG_NEIGHBOUR;
import static io.fabtest.diagnosis.FindingId.NET_WRONG_PARENT;
import static io.fabtest.diagnosis.FindingId.OOB_MISMATCH;
import static io.fabtest.diagnosis.FindingId.OOB_REFUSED;
import static io.fabtest.diagnosis.FindingId.PCIE_IOMMU_FAULT;
import static io.fabtest.diagnosis.FindingId.PEER_DISCONNECTED;
import static io.fabtest.diagnosis.FindingId.PEER_VERSION_MISMATCH;
import static io.fabtest.diagnosis.FindingId.PORT_DOWN;
import static io.fabtest.diagnosis.FindingId.PORT_FLAPPING;
import static io.fabtest.diagnosis.FindingId.PROVIDER_MISSING;
import static io.fabtest.diagnosis.FindingId.QP_ASYNC_ERROR;
import static io.fabtest.diagnosis.FindingId.QP_CREATE_FAILED;
import static io.fabtest.diagnosis.FindingId.QP_RTR_FAILED;
import static io.fabtest.diagnosis.FindingId.RXM_EAGER_MISMATCH;
import static io.fabtest.diagnosis.FindingId.TEARDOWN_DISCONNECT;
import static io.fabtest.diagnosis.FindingId.TRANSFER_STALLED;
import static io.fabtest.diagnosis.FindingId.WC_ERROR;
import static io.fabtest.diagnosis.FindingId.WC_FLUSHED;
import static io.fabtest.diagnosis.FindingId.WC_LOCAL_PROTECTION;
import static io.fabtest.diagnosis.FindingId.WC_REMOTE_ACCESS;
import static io.fabtest.diagnosis.FindingId.WC_REMOTE_INVALID_REQUEST;
import static io.fabtest.diagnosis.FindingId.WC_REMOTE_OPERATION;
import static io.fabtest.diagnosis.FindingId.WC_RESPONSE_TIMEOUT;
import static io.fabtest.diagnosis.FindingId.WC_RETRY_EXCEEDED;
import static io.fabtest.diagnosis.FindingId.WORKER_CRASHED;
import static io.fabtest.diagnosis.FindingId.WORKER_INTERNAL_ERROR;
import static io.fabtest.diagnosis.FindingId.WORKER_UNRESPONSIVE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Orders findings so that each root cause comes before its consequences. */
public final class CausalOrder {
  /** Real faults, but any other fault that is seen with them is more specific. */
  private static final Set<FindingId> VAGUE =
      EnumSet.of(
          QP_ASYNC_ERROR,
          GETINFO_NO_MATCH,
          OOB_REFUSED,
          OOB_MISMATCH,
          MPI_COMPONENT_MISSING,
          WC_ERROR,
          MR_FAILED,
          CM_FAILED,
          CM_REJECTED_OTHER,
          EP_OPEN_FAILED,
          DEVICE_NOT_FOUND,
          NET_NO_ROUTE);

  /** These can follow from any fault. The least specific is last. */
  private static final List<FindingId> SYMPTOMS =
      List.of(
          WC_FLUSHED,
          CQ_ERROR,
          CALL_FAILED,
          TEARDOWN_DISCONNECT,
          PEER_DISCONNECTED,
          TRANSFER_STALLED);

  private static final Set<FindingId> UNUSABLE_DEVICE =
      EnumSet.of(
          DEVICE_NONE, DRIVER_MISSING, DEVICE_ACCESS, DEVICE_FATAL, PORT_DOWN, PORT_FLAPPING);
  private static final Set<FindingId> BAD_ADDRESS =
      EnumSet.of(NET_NO_IP, NET_WRONG_PARENT, GID_ZERO, DEVICE_GUID_ZERO, NET_LINK_LAYER_MISMATCH);
  private static final Set<FindingId> BROKEN_PATH =
      EnumSet.of(
          NET_DUPLICATE_IP,
          NET_VLAN_MISMATCH,
          NET_NO_ROUTE,
          NET_NO_NEIGHBOUR,
          NET_WRONG_NEIGHBOUR,
          NET_IP_BLOCKED,
          NET_RDMA_BLOCKED,
          NET_PACKET_LOSS);
  private static final Set<FindingId> FAILED_SETUP =
      EnumSet.of(
          MR_MEMLOCK,
          MR_GPU,
          MR_FAILED,
          CQ_TOO_LARGE,
          CQ_CREATE_FAILED,
          QP_CREATE_FAILED,
          DEVICE_EXHAUSTED,
          DEVICE_COMMAND_FAILED,
          ADDR_IN_USE,
          RXM_EAGER_MISMATCH,
          PEER_VERSION_MISMATCH);
  private static final Set<FindingId> LOST_WORKER =
      EnumSet.of(WORKER_CRASHED, WORKER_UNRESPONSIVE, WORKER_INTERNAL_ERROR);
  private static final Set<FindingId> REFUSED_REQUEST =
      EnumSet.of(WC_REMOTE_ACCESS, WC_REMOTE_INVALID_REQUEST, WC_REMOTE_OPERATION);

  /** A worker that is refused a file, a thread or memory can fail in any other way. */
  private static final Set<FindingId> NOT_FROM_A_LIMIT =
      EnumSet.of(PORT_DOWN, PORT_FLAPPING, DATA_CORRUPT);

  /** Once a case has passed on host memory, any other fault follows from GPUDirect's. */
  private static final Set<FindingId> EXPLAIN_GPU_DIRECT =
      EnumSet.of(
          FindingId.GPU_BAR_SMALL,
          FindingId.GPU_DIRECT_UNAVAILABLE,
          FindingId.PCIE_ACS,
          PCIE_IOMMU_FAULT,
          FindingId.PCIE_IOMMU_TRANSLATES,
          HOST_LIMIT);

  /** What decides the place of the finding at {@code index} of the input. */
  private record Unplaced(int index, FindingId id, Severity severity) {}

  private record Placed(int index, @Nullable FindingId causedBy) {}

  private CausalOrder() {}

  /**
   * The most severe and most specific first, each followed by its consequences. Findings of equal
   * rank keep their order.
   */
  public static List<Finding> of(List<Finding> findings) {
    return order(
            findings, finding -> FindingId.parse(finding.id()).orElseThrow(), Finding::severity)
        .stream()
        .map(placed -> withCausedBy(findings.get(placed.index()), placed.causedBy()))
        .toList();
  }

  /** Builds the drafts, in the order of {@link #of}. */
  public static List<Finding> build(List<Draft> drafts) {
    return order(drafts, Draft::id, Draft::severity).stream()
        .map(placed -> withCausedBy(drafts.get(placed.index()).build(), placed.causedBy()))
        .toList();
  }

  /** The draft that {@link #build} would put first. */
  public static Optional<Draft> first(List<Draft> drafts) {
    return order(drafts, Draft::id, Draft::severity).stream()
        .findFirst()
        .map(placed -> drafts.get(placed.index()));
  }

  /** Whether such a fault keeps packets from passing between the hosts. */
  public static boolean breaksThePath(FindingId id) {
    return UNUSABLE_DEVICE.contains(id) || BAD_ADDRESS.contains(id) || BROKEN_PATH.contains(id);
  }

  private static <T> List<Placed> order(
      List<T> items, Function<T, FindingId> id, Function<T, Severity> severity) {
    List<Unplaced> sorted =
        IntStream.range(0, items.size())
            .mapToObj(i -> new Unplaced(i, id.apply(items.get(i)), severity.apply(items.get(i))))
            .sorted(
                Comparator.comparing(Unplaced::severity)
                    .thenComparingInt(finding -> vagueness(finding.id())))
            .toList();
    List<Unplaced> remaining = new ArrayList<>(sorted);
    List<Placed> ordered = new ArrayList<>();
    for (Unplaced finding : sorted) {
      if (sorted.stream().noneMatch(other -> leadsTo(other, finding))) {
        place(finding, null, remaining, ordered);
      }
    }
    remaining.forEach(finding -> ordered.add(new Placed(finding.index(), null)));
    return ordered;
  }

  private static void place(
      Unplaced finding,
      @Nullable FindingId causedBy,
      List<Unplaced> remaining,
      List<Placed> ordered) {
    if (!remaining.remove(finding)) {
      return;
    }
    ordered.add(new Placed(finding.index(), causedBy));
    for (Unplaced effect : remaining.stream().filter(other -> leadsTo(finding, other)).toList()) {
      place(effect, finding.id(), remaining, ordered);
    }
  }

  private static Finding withCausedBy(Finding finding, @Nullable FindingId causedBy) {
    return FindingCopy.of(finding).causedBy(causedBy == null ? null : causedBy.id()).build();
  }

  /** 0 for a specific fault, 1 for a vague one, and 2 or more for a symptom. */
  private static int vagueness(FindingId id) {
    return VAGUE.contains(id) ? 1 : 2 * (SYMPTOMS.indexOf(id) + 1);
  }

  private static boolean leadsTo(Unplaced cause, Unplaced effect) {
    if (cause.severity() != Severity.ERROR || cause.id() == effect.id()) {
      return false;
    }
    if (SYMPTOMS.contains(effect.id())) {
      return vagueness(cause.id()) < vagueness(effect.id());
    }
    // verbs logs a failed route whenever it looks for addresses, so that note can be a consequence.
    boolean mayFollow = effect.severity() != Severity.NOTE || effect.id() == CM_ROUTE_FAILED;
    return mayFollow && leadsTo(cause.id(), effect.id());
  }

  private static boolean leadsTo(FindingId cause, FindingId effect) {
    if (cause == HOST_LIMIT) {
      return !NOT_FROM_A_LIMIT.contains(effect);
    }
    if (cause == FindingId.GPU_DIRECT_FAILED) {
      return !EXPLAIN_GPU_DIRECT.contains(effect);
    }
    boolean noPath = breaksThePath(cause);
    boolean noPeer = LOST_WORKER.contains(cause);
    return switch (effect) {
      case DEVICE_NONE ->
          cause == DRIVER_MISSING
              || cause == DEVICE_ACCESS
              || cause == GPU_DOORBELL_UNMAPPED
              || cause == PORT_DOWN
              || cause == GID_ZERO;
      case GETINFO_NO_MATCH -> noPath || cause == PROVIDER_MISSING;
      case GID_ZERO -> cause == NET_NO_IP || cause == NET_WRONG_PARENT || cause == PORT_DOWN;
      // rxm can crash as it closes a connection that has failed, on either host.
      case WORKER_CRASHED -> noPath;
      // Soft-RoCE keeps a core busy for as long as its packets are refused.
      case WORKER_UNRESPONSIVE -> noPath;
      case DEVICE_NOT_FOUND, CM_ROUTE_FAILED -> noPath;
      case QP_RTR_FAILED, AH_CREATE_FAILED -> noPath && cause != NET_NO_ROUTE;
      case NET_NO_ROUTE ->
          noPath
              || cause == AH_CREATE_FAILED
              || cause == QP_RTR_FAILED
              || FAILED_SETUP.contains(cause);
      case EP_OPEN_FAILED -> noPath || cause == GETINFO_NO_MATCH || FAILED_SETUP.contains(cause);
      case OOB_MISMATCH, MPI_COMPONENT_MISSING ->
          noPath || cause == EP_OPEN_FAILED || FAILED_SETUP.contains(cause);
      case DEVICE_COMMAND_FAILED -> cause == DEVICE_FATAL;
      case MR_FAILED -> cause == MR_MEMLOCK || cause == MR_GPU || cause == DEVICE_COMMAND_FAILED;
      case CQ_CREATE_FAILED, QP_CREATE_FAILED ->
          cause == MR_MEMLOCK
              || cause == CQ_TOO_LARGE
              || cause == DEVICE_EXHAUSTED
              || cause == DEVICE_COMMAND_FAILED;
      case CM_REJECTED_CONSUMER,
          CM_REJECTED_NO_LISTENER,
          CM_REJECTED_OTHER,
          CM_REFUSED,
          CM_FAILED,
          CM_UNREACHABLE,
          OOB_REFUSED ->
          noPath || noPeer || FAILED_SETUP.contains(cause);
      case WC_RETRY_EXCEEDED, WC_RESPONSE_TIMEOUT ->
          noPath
              || noPeer
              || cause == NET_MTU_MISMATCH
              || cause == AH_CREATE_FAILED
              || cause == WC_LOCAL_PROTECTION
              || REFUSED_REQUEST.contains(cause);
      // Soft-RoCE fails a send with a local error while its interface is down.
      case WC_ERROR -> UNUSABLE_DEVICE.contains(cause);
      case WC_LOCAL_PROTECTION -> cause == PCIE_IOMMU_FAULT;
      case WC_REMOTE_OPERATION -> cause == WC_LOCAL_PROTECTION;
      case WC_REMOTE_INVALID_REQUEST -> cause == NET_MTU_MISMATCH || cause == MSG_TRUNCATED;
      case QP_ASYNC_ERROR -> cause == WC_LOCAL_PROTECTION || REFUSED_REQUEST.contains(cause);
      default -> false;
    };
  }
}
