// Each script asks `berth __complete` at every Tab, so it stays right when Berth is upgraded.

const bash = `_berth() {
  local line words
  # Split here, since bash's own words break at "=" and ":".
  read -ra words <<<"\${COMP_LINE:0:COMP_POINT}"
  [[ \${COMP_LINE:COMP_POINT-1:1} == " " ]] && words+=("")
  COMPREPLY=()
  while IFS=$'\\t' read -r line _; do
    case $line in
      :0) compopt -o default ;;
      :4) ;;
      *) COMPREPLY+=("\${line#*=}") ;;
    esac
  done < <(berth __complete -- "\${words[@]:1}" 2>/dev/null)
}
complete -F _berth berth
`;

const zsh = `#compdef berth
_berth() {
  local -a lines candidates
  lines=("\${(@f)$(berth __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)}")
  if [[ $lines[-1] == :0 ]]; then
    compset -P '--*='
    _files
  else
    candidates=("\${(@)lines[1,-2]/$'\\t'/:}")
    _describe berth candidates
  fi
}
if [[ $funcstack[1] == _berth ]]; then _berth "$@"; else compdef _berth berth; fi
`;

const fish = `function __berth_complete
    set -l current (commandline -ct)
    set -l lines (berth __complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
    if test "$lines[-1]" = :0
        set -l flag (string match -r -- '^--[^=]*=' "$current")
        string join -- \\n "$flag"(__fish_complete_path (string replace -r -- '^--[^=]*=' '' "$current"))
    else
        string match -rv '^:4$' -- $lines
    end
end
complete -c berth -f -a '(__berth_complete)'
`;

export const scripts: Readonly<Record<string, string>> = { bash, zsh, fish };
