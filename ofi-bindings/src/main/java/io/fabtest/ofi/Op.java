package io.fabtest.ofi;

/** The control calls that libfabric's headers inline, each under its name without {@code fi_}. */
enum Op {
  CLOSE(Table.FID, "close", 1),
  BIND(Table.FID, "bind", 2),
  CONTROL(Table.FID, "control", 3),
  DOMAIN(Table.FABRIC, "domain", 1),
  PASSIVE_EP(Table.FABRIC, "passive_ep", 2),
  EQ_OPEN(Table.FABRIC, "eq_open", 3),
  TRYWAIT(Table.FABRIC, "trywait", 5),
  AV_OPEN(Table.DOMAIN, "av_open", 1),
  CQ_OPEN(Table.DOMAIN, "cq_open", 2),
  ENDPOINT(Table.DOMAIN, "endpoint", 3),
  CNTR_OPEN(Table.DOMAIN, "cntr_open", 5),
  MR_REG(Table.MR, "reg", 1),
  AV_INSERT(Table.AV, "insert", 1),
  AV_REMOVE(Table.AV, "remove", 4),
  EQ_READ(Table.EQ, "read", 1),
  EQ_READERR(Table.EQ, "readerr", 2),
  EQ_SREAD(Table.EQ, "sread", 4),
  EQ_STRERROR(Table.EQ, "strerror", 5),
  CQ_READ(Table.CQ, "read", 1),
  CQ_READERR(Table.CQ, "readerr", 3),
  CQ_SREAD(Table.CQ, "sread", 4),
  CQ_STRERROR(Table.CQ, "strerror", 7),
  CNTR_READ(Table.CNTR, "read", 1),
  CNTR_READERR(Table.CNTR, "readerr", 2),
  CNTR_ADD(Table.CNTR, "add", 3),
  CNTR_SET(Table.CNTR, "set", 4),
  CNTR_WAIT(Table.CNTR, "wait", 5),
  CANCEL(Table.EP, "cancel", 1),
  GETOPT(Table.EP, "getopt", 2),
  SETOPT(Table.EP, "setopt", 3),
  TX_CONTEXT(Table.EP, "tx_ctx", 4),
  RX_CONTEXT(Table.EP, "rx_ctx", 5),
  SCALABLE_EP(Table.DOMAIN, "scalable_ep", 4),
  STX_CONTEXT(Table.DOMAIN, "stx_ctx", 7),
  SRX_CONTEXT(Table.DOMAIN, "srx_ctx", 8),
  ATOMIC(Table.ATOMIC, "write", 1),
  FETCH_ATOMIC(Table.ATOMIC, "readwrite", 5),
  COMPARE_ATOMIC(Table.ATOMIC, "compwrite", 8),
  ATOMICVALID(Table.ATOMIC, "writevalid", 11),
  FETCH_ATOMICVALID(Table.ATOMIC, "readwritevalid", 12),
  COMPARE_ATOMICVALID(Table.ATOMIC, "compwritevalid", 13),
  SETNAME(Table.CM, "setname", 1),
  GETNAME(Table.CM, "getname", 2),
  CONNECT(Table.CM, "connect", 4),
  LISTEN(Table.CM, "listen", 5),
  ACCEPT(Table.CM, "accept", 6),
  REJECT(Table.CM, "reject", 7),
  SHUTDOWN(Table.CM, "shutdown", 8);

  final Slot slot;

  Op(Table table, String member, int index) {
    this.slot = new Slot(name(), table, member, index);
  }
}
