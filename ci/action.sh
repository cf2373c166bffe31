#!/usr/bin/env bash
# Turns the inputs of action.yml, given as INPUT_* variables, into a `branchsmith check` command.
set -euo pipefail

fail() {
  echo "::error title=branchsmith::$*"
  exit 2
}

arguments=()
while read -r path; do
  [[ -z $path ]] || arguments+=("$path")
done <<<"${INPUT_PATHS:-}"

# Looked up here because the launcher puts its own interpreter first on the PATH.
python=$(type -P -- "${INPUT_PYTHON:-python}") ||
  fail "no interpreter '${INPUT_PYTHON:-python}': install Python and torch first, or set 'python'"
arguments+=(--python "$python")

[[ -z ${INPUT_BACKEND:-} ]] || arguments+=(--backend "$INPUT_BACKEND")
[[ -z ${INPUT_BASELINE:-} ]] || arguments+=(--baseline "$INPUT_BASELINE")
[[ -z ${INPUT_JUNIT:-} ]] || arguments+=(--junit "$INPUT_JUNIT")
case ${INPUT_EXPLORE:-false} in
  true) arguments+=(--explore) ;;
  false) ;;
  *) fail "'explore' must be true or false, not '$INPUT_EXPLORE'" ;;
esac

# xargs honours quotes as a shell does, but expands and runs nothing.
extra=$(xargs -r printf '%s\n' <<<"${INPUT_ARGS:-}") || fail "'args' has an unmatched quote"
[[ -z $extra ]] || mapfile -t -O "${#arguments[@]}" arguments <<<"$extra"

exec "$(dirname "$0")/../branchsmith" check "${arguments[@]}"
