from geotk.cli import main

main()
