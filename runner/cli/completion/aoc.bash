_aoc() {
	# COMP_WORDS is split at = too, so the words come from the line itself.
	local line=${COMP_LINE:0:COMP_POINT} words word
	read -ra words <<<"$line"
	[[ $line == *' ' ]] && words+=('')
	COMPREPLY=()
	while IFS= read -r word; do
		COMPREPLY+=("$(printf %q "${word#--*=}")")
	done < <("${words[0]/#\~/$HOME}" __complete "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _aoc aoc
