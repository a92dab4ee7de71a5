# Completion for termwise, in bash, or in zsh after "autoload -U +X bashcompinit && bashcompinit".
complete -o default -C termwise termwise
