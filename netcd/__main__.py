from netcd.cli import main

main()
