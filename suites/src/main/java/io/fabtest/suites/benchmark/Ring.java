package io.fabtest.suites.benchmark;

import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Pattern;
import io.fabtest.harness.worker.Window;
import io.fabtest.ofi.Buffer;
import io.fabtest.ofi.RemoteBuffer;
import io.fabtest.ofi.Transfer;
import java.util.stream.IntStream;

/**
 * The transfers of one direction, over one area of memory. There are two windows of them, so that
 * the next window's receives can be posted while this one's still own their contexts.
 */
final class Ring {
  final Buffer area;

  private final Shape shape;
  private final Window[] windows;
  private final Buffer[] payloads;
  private int size;

  static Ring source(Link link, Shape shape) {
    return new Ring(link, shape, shape.skew());
  }

  static Ring sink(Link link, Shape shape) {
    return new Ring(link, shape, 0);
  }

  private Ring(Link link, Shape shape, int skew) {
    this.shape = shape;
    area = link.buffer(skew + shape.areaBytes()).slice(skew, shape.areaBytes());
    payloads = new Buffer[shape.window()];
    windows = new Window[] {newWindow(link, shape), newWindow(link, shape)};
  }

  private static Window newWindow(Link link, Shape shape) {
    return new Window(
        link,
        IntStream.range(0, shape.window())
            .mapToObj(n -> link.transfer().tag(n % 0x7fff, 0))
            .toList());
  }

  /** Messages carry the provider's prefix; RMA does not. */
  void resize(int bytes, boolean prefixed) {
    size = bytes;
    for (int n = 0; n < payloads.length; n++) {
      Buffer message = area.slice(shape.offset(n, size), shape.prefix() + size);
      payloads[n] = message.slice(shape.prefix(), size);
      transfer(0, n).buffer(prefixed ? message : payloads[n]);
      transfer(1, n).buffer(prefixed ? message : payloads[n]);
    }
  }

  /** Aims each transfer at its own place in the peer's area. */
  void aimAt(RemoteBuffer peerArea) {
    for (int n = 0; n < payloads.length; n++) {
      RemoteBuffer target = peerArea.plus(shape.offset(n, size) + shape.prefix());
      transfer(0, n).target(target);
      transfer(1, n).target(target);
    }
  }

  Window window(long number) {
    return windows[(int) number & 1];
  }

  /** The n-th transfer of a numbered window. */
  Transfer transfer(long window, int n) {
    return window(window).get(n);
  }

  /** Writes the pattern of messages {@code first} onwards into the first {@code count} buffers. */
  void fill(long first, int count) {
    for (int n = 0; n < count; n++) {
      Pattern.fill(payloads[n], first + n);
    }
  }

  void check(long first, int count) {
    for (int n = 0; n < count; n++) {
      Pattern.check(payloads[n], first + n);
    }
  }
}
