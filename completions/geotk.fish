complete --command geotk --no-files --arguments "(env _GEOTK_COMPLETE=complete_fish _TYPER_COMPLETE_FISH_ACTION=get-args _TYPER_COMPLETE_ARGS=(commandline -cp) geotk)" --condition "env _GEOTK_COMPLETE=complete_fish _TYPER_COMPLETE_FISH_ACTION=is-args _TYPER_COMPLETE_ARGS=(commandline -cp) geotk"
complete --command geotk --force-files --condition 'not __fish_use_subcommand'
