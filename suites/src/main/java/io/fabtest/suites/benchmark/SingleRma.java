package io.fabtest.suites.benchmark;

import io.fabtest.harness.option.Flag;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Pattern;
import io.fabtest.harness.worker.Session;
import io.fabtest.ofi.Attr;
import io.fabtest.ofi.Call;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.RemoteBuffer;
import io.fabtest.ofi.Transfer;
import java.util.Arrays;

/** A loop with one RMA under way, from one side's source to the other's sink. */
abstract class SingleRma implements Loop {
  private static final long DATA = 0x89abcdefL;

  final Link link;
  final Ring source;
  final Ring sink;
  final boolean server;
  final boolean verified;
  final RmaBandwidth.Op op;

  private final Ring local;
  private final RemoteBuffer target;
  private final Transfer[] receives;
  private long receivesPosted;
  private long receivesDue;

  /** Keeps up to {@code depth} receives posted, where a write with CQ data uses one up. */
  SingleRma(Session session, Link link, Shape shape, int depth) {
    this.link = link;
    source = Ring.source(link, shape);
    sink = Ring.sink(link, shape);
    server = session.isServer();
    verified = session.options().has(Flag.VERIFY);
    op = session.options().choice(Flag.OP, RmaBandwidth.Op.WRITE);
    boolean reading = op == RmaBandwidth.Op.READ;
    local = reading ? sink : source;
    target = session.peer().exchange((reading ? source : sink).area.remote(), RemoteBuffer.class);
    long kept = link.cqDataNeedsReceive() ? Math.min(depth, session.info().get(Attr.RX_SIZE)) : 0;
    receives = new Transfer[(int) kept];
    Arrays.setAll(receives, n -> link.transfer());
  }

  @Override
  public void resize(int size) {
    source.resize(size, false);
    sink.resize(size, false);
    local.aimAt(target);
    local.transfer(0, 0).data(DATA);
  }

  /** Posts our next RMA and waits for its completion, if it has one. */
  final void transfer() {
    Transfer transfer = local.transfer(0, 0);
    boolean inject = link.canInject(transfer);
    switch (op) {
      case READ -> link.post(Call.READMSG, transfer, 0);
      case WRITE -> link.post(inject ? Call.INJECT_WRITE : Call.WRITEMSG, transfer, 0);
      case WRITEDATA ->
          link.post(inject ? Call.INJECT_WRITEDATA : Call.WRITEMSG, transfer, Fi.REMOTE_CQ_DATA);
    }
    link.sends().awaitAll();
  }

  /** Makes ready for this many of the peer's writes with CQ data. */
  final void expectData(long count) {
    receivesDue = count;
    for (int n = 0; n < Math.max(1, receives.length); n++) {
      expectOne();
    }
  }

  final void takeData() {
    if (link.receives().next().data() != DATA) {
      throw Pattern.corrupt(
          "CQ data 0x%x arrived, but 0x%x was sent".formatted(link.receives().data(), DATA));
    }
    expectOne();
  }

  private void expectOne() {
    if (receivesDue-- <= 0) {
      return;
    }
    if (receives.length == 0) {
      link.receives().expect();
    } else {
      link.receive(receives[(int) (receivesPosted++ % receives.length)]);
    }
  }
}
