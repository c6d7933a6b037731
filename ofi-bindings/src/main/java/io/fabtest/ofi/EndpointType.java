package io.fabtest.ofi;

/** The {@code FI_EP_*} kinds of endpoint. */
public enum EndpointType {
  MSG(1),
  DGRAM(2),
  RDM(3);

  final int code;

  EndpointType(int code) {
    this.code = code;
  }
}
