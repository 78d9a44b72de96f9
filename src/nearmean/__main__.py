from nearmean.cli import main

main()
