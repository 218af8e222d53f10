function __aoc_complete
    set -l before (commandline -opc)
    set -l typing (commandline -ct)
    set -l found (aoc __complete $before[2..] "$typing" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$typing"
    end
end
complete -c aoc -f -a '(__aoc_complete)'
