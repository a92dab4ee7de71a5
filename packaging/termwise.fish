# Completion for termwise, in fish.
complete -c termwise -a '(env COMP_LINE=(commandline -cp) termwise)'
