# shellcheck shell=bash
# Functions for the development scripts, which set $root to the checkout first.
: "${root:?}"

say() { echo "$*" >&2; }

die() {
  local script
  script=$(readlink -f "$0")
  say "${script#"$root"/}: $*"
  exit 2
}

# Says that a check is left out, in a banner that stands out in a long log.
say_skipped() {
  local line
  line=$(printf '#%.0s' {1..78})
  printf '\n%s\n  SKIPPED: %s\n%s\n\n' "$line" "$1" "$line" >&2
}

has() { command -v "$1" >/dev/null; }

# Holds the lock NAME on descriptor 9 until that is closed, or the script ends in any way.
lock() {
  mkdir -p "$root/.tools"
  exec 9>>"$root/.tools/$1.lock"
  if has flock; then
    flock 9
  else
    perl -e 'open(my $lock, ">&=", 9) or die $!; flock($lock, 2) or die $!'
  fi
}

# Puts the programs of these groups on PATH, installing what is missing: see hack/tools.
# It also sets LOKI_BIN if Loki has been fetched.
use_tools() {
  local settings
  settings=$("$root/hack/tools" "$@")
  eval "$settings"
}

# Prints the JDK that stands in for the image's: JAVA_HOME, else Java 25, else the one on PATH.
image_jdk() {
  local javac
  if [[ -n ${JAVA_HOME:-} ]]; then
    echo "$JAVA_HOME"
    return
  fi
  for javac in /usr/lib/jvm/*-25{,[-.]*}/bin/javac "$(command -v javac)"; do
    [[ ! -x $javac ]] || break
  done
  javac=$(readlink -f "$javac") || die "javac is not on PATH: install a JDK 17 or newer"
  echo "${javac%/bin/javac}"
}

describe_jdk() { echo "$("$1/bin/java" --version | sed -n 1p) in $1"; }

# is_current FILE: whether no source is newer than FILE. Deleting a source changes its folder's time.
is_current() {
  [[ -e $1 && -z $(cd "$root" && find pom.xml {manifests,logql,operator,gateway,hack/devcluster}/{pom.xml,src/main} \
    -newer "$1" -print -quit) ]]
}

# Builds the operator, the gateway and the dev cluster unless they are up to date. Leaves stdin
# and stdout alone.
build() {
  local jar=$root/operator/target/zonestack.jar classes=$root/operator/target/classes
  local built=$root/operator/target/.built building=$root/operator/target/.building
  lock build
  if [[ -e $building || ! -e $jar || ! -e $root/hack/devcluster/target/classpath ||
    ! -e $root/gateway/target/zonestack-gateway.jar ]] ||
    ! { is_current "$built" || is_current "$jar"; }; then
    has mvn || die "mvn is not on PATH: install Maven 3.8 and a JDK 17, or newer ones"
    say "Building zonestack. The first build also downloads its libraries."
    mkdir -p "$root/operator/target"
    touch "$building"
    # Maven keeps the copy of a resource that has been deleted, and would put it in the jar.
    [[ ! -d $classes ]] || find "$classes" -type f ! -name '*.class' -delete
    (cd "$root" && MAVEN_OPTS="${MAVEN_OPTS:-} -Djansi.noreset=true" \
      mvn -B -q -pl operator,gateway -am package -Dmaven.test.skip=true) </dev/null >&2 9>&- ||
      die "the build failed"
    mv "$building" "$built"
  fi
  exec 9>&-
}
