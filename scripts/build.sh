# shellcheck shell=bash disable=SC2154
# Keeps the installation under cli/target in step with the sources of the checkout in $root.

installation=$root/cli/target/fabtest

# A folder's own time gives away a file that was deleted from it.
up_to_date() {
  [[ -e $installation/.built ]] &&
    [[ -z $(find "$root"/{pom.xml,*.yaml,*/pom.xml,*/src/main} -newer "$installation/.built" \
      -print -quit 2>/dev/null) ]]
}

require_build_tools() { require jdk download unzip; }

# Runs Maven with no output unless it fails.
quiet_maven() {
  (cd "$root" && ./mvnw --quiet --batch-mode "$@" </dev/null >&2 9>&-)
}

build_if_stale() {
  ! up_to_date || return 0
  require_build_tools || return
  mkdir -p "$root/target" || return
  (
    flock 9
    ! up_to_date || exit 0
    echo "fabtest: building (a first build downloads its libraries and takes a minute or two)" >&2
    touch "$root/target/build.started"
    quiet_maven -Dquick -Dmaven.test.skip package || { echo "fabtest: the build failed" >&2 && exit 1; }
    # A source saved during the build is not in it.
    touch -r "$root/target/build.started" "$installation/.built"
  ) 9>"$root/target/build.lock"
}
