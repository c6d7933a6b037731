# shellcheck shell=bash disable=SC2034
# What the lab needs from this machine: its kind, its packages and a kernel for the guests.

export PATH=$PATH:/usr/sbin:/sbin
kernel=${XDG_CACHE_HOME:-$HOME/.cache}/fabtest/lab-kernel

# The guests run this machine's programs, so theirs are installed here. None starts a service.
lab_needs=(qemu-system-x86 openssh-client dropbear-bin kmod iproute2 nftables ibverbs-providers xz-utils zstd)

fail() {
  echo "lab: $1" >&2
  exit 125
}

supported_host() {
  if [[ $(uname -sm) != "Linux x86_64" ]]; then
    echo "the lab needs Linux on x86-64, and this is $(uname -sm)"
  elif ! has_apt; then
    echo "the lab needs Debian or Ubuntu, whose kernel packages its guests boot"
  else
    return 0
  fi
  return 1
}

check_host() {
  local missing
  supported_host || return
  missing=$(missing_packages "${lab_needs[@]}")
  [[ -z $missing ]] || { echo "the lab needs these packages: ${missing//$'\n'/ }" && return 1; }
}

# Debian keeps a kernel in one package. Ubuntu has three, with Soft-RoCE in the last.
kernel_packages() {
  local release package
  release=$(LC_ALL=C apt-cache depends linux-image-amd64 linux-image-generic 2>/dev/null |
    sed -n 's/^ *Depends: linux-image-\([0-9].*\)/\1/p' | sed -n 1p)
  [[ $release ]] || return
  for package in linux-{image,binary,modules,modules-extra}-"$release"; do
    [[ $(LC_ALL=C apt-cache policy "$package") != *Candidate:\ [0-9]* ]] || echo "$package"
  done
}

# Unpacks the distribution's kernel and a static shell into the cache. Installs nothing.
fetch_kernel() {
  [[ ! -d $kernel ]] || return 0
  mkdir -p "${kernel%/*}" || fail "set XDG_CACHE_HOME to a folder that can be written"
  (
    flock 9
    [[ ! -d $kernel ]] || exit 0
    echo "lab: fetching a kernel for the guests into $kernel" >&2
    rm -rf "$kernel.part" && mkdir -p "$kernel.part/usr/lib" && cd "$kernel.part" || exit
    mapfile -t wanted < <(kernel_packages)
    ((${#wanted[@]})) || fail "apt knows no kernel package: run 'sudo apt-get update'"
    apt-get -qq -o APT::Sandbox::User="$(id -un)" download busybox-static "${wanted[@]}" >&2 ||
      fail "could not download ${wanted[*]}: run 'sudo apt-get update'"
    # Releases differ in whether they keep modules under /lib or /usr/lib.
    ln -s usr/lib lib
    for package in *.deb; do
      dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink --no-same-owner
    done
    rm -r ./*.deb usr/share lib/modules/*/kernel/{sound,drivers/{gpu,media,net/wireless}} 2>/dev/null || true
    cp "$(find . -type f -name 'vmlinuz*' -print -quit)" vmlinuz
    cp "$(find . -type f -path '*/bin/busybox' -print -quit)" busybox
    basename lib/modules/* >release
    depmod -b . "$(<release)"
    mv "$kernel.part" "$kernel"
  ) 9>"$kernel.lock"
}
