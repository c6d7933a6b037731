# shellcheck shell=bash
# The system packages that the scripts need, and their installation.

# Package names for apt, then for dnf. Add a line here and in `present` for each new need.
declare -A packages=(
  [jdk]='openjdk-17-jdk-headless java-21-openjdk-devel'
  [download]='curl curl'
  [unzip]='unzip unzip'
  [libfabric]='libfabric1 libfabric'
  [libfabric-headers]='libfabric-dev libfabric-devel'
  [gcc]='gcc gcc'
  [libc-headers]='libc6-dev glibc-devel'
  [chromium]='chromium chromium'
  [shellcheck]='shellcheck ShellCheck'
)

has() { PATH=$PATH:/usr/sbin:/sbin command -v "$1" >/dev/null; }

has_apt() { has apt-get && has dpkg-query; }

has_jdk() {
  local javac=javac
  [[ ! -x ${JAVA_HOME-}/bin/java || -z ${JAVA_HOME-} ]] || javac=$JAVA_HOME/bin/javac
  [[ $("$javac" -version 2>&1) =~ javac\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 17))
}

has_libfabric() {
  local folder folders
  IFS=: read -ra folders <<<"${LD_LIBRARY_PATH-}"
  for folder in "${folders[@]}" /usr/lib/*-linux-gnu /usr/lib64; do
    [[ ! -e $folder/libfabric.so.1 ]] || return 0
  done
  [[ $(PATH=$PATH:/usr/sbin:/sbin ldconfig -p 2>/dev/null) == *libfabric.so.1* ]]
}

# A need with no case of its own is the name of a Debian package, and is looked for only there.
present() {
  case $1 in
    jdk) has_jdk ;;
    download) has curl || has wget ;;
    libfabric) has_libfabric ;;
    libfabric-headers) [[ -e /usr/include/rdma/fabric.h ]] ;;
    libc-headers) [[ -e /usr/include/stdio.h ]] ;;
    chromium) has chromium || has chromium-browser || has google-chrome ;;
    gcc | shellcheck | unzip) has "$1" ;;
    *) ! has_apt || [[ $(dpkg-query -Wf '${db:Status-Status}' "$1" 2>/dev/null) == installed ]] ;;
  esac
}

# Prints the package of each NEED that is not met, one a line.
missing_packages() {
  local need apt dnf
  for need; do
    ! present "$need" || continue
    read -r apt dnf <<<"${packages[$need]-$need}"
    if has_apt; then echo "$apt"; else echo "$dnf"; fi
  done
}

# Each release has other JDKs and another name for Chromium: take what this one offers.
apt_name() {
  local name names=("$1")
  case $1 in
    openjdk-17-jdk-headless) names+=(default-jdk-headless) ;;
    chromium) names+=(chromium-browser) ;;
  esac
  for name in "${names[@]}"; do
    [[ $(LC_ALL=C apt-cache policy "$name") != *Candidate:\ [0-9]* ]] || break
  done
  echo "$name"
}

# Installs what each NEED lacks, asking first on a terminal. Fails with the command to run if it cannot.
require() {
  local missing name names=() sudo=() answer
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  echo "fabtest: these system packages are missing: ${missing[*]}" >&2
  if ! has_apt; then
    echo "Install them, for example with: sudo dnf install ${missing[*]}" >&2
    return 1
  fi
  local advice="Install them with: sudo apt-get update && sudo apt-get install ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo --non-interactive)
  if [[ -t 0 && -t 2 ]]; then
    ((EUID == 0)) || sudo=(sudo)
    read -rp "Install them now? [Y/n] " answer || answer=no
    [[ ${answer:-y} == [Yy]* ]] || { echo "$advice" >&2 && return 1; }
  fi
  "${sudo[@]}" true 2>/dev/null || { echo "$advice" >&2 && return 1; }
  # One unreachable source fails the update, though the others may have all that is needed.
  "${sudo[@]}" apt-get -qq update </dev/null >&2 || true
  for name in "${missing[@]}"; do names+=("$(apt_name "$name")"); done
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 \
    install --no-install-recommends "${names[@]}" </dev/null >&2 || { echo "$advice" >&2 && return 1; }
}

# Like require, for each PACKAGE:SERVICE whose daemon the tests start themselves. Debian starts a
# service as it installs it, so those that were missing are stopped and kept from starting at boot.
require_stopped() {
  local pair packages_wanted=() services=() sudo=() service
  for pair; do
    present "${pair%:*}" || { packages_wanted+=("${pair%:*}") && services+=("${pair#*:}"); }
  done
  require "${packages_wanted[@]}" || return
  ((EUID == 0)) || sudo=(sudo)
  for service in "${services[@]}"; do
    "${sudo[@]}" invoke-rc.d "$service" stop >&2 || true
    "${sudo[@]}" update-rc.d "$service" disable >&2 || true
    ! has systemctl || "${sudo[@]}" systemctl disable "$service" >&2 || true
  done
}
