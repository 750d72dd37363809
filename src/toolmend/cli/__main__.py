from toolmend.cli import main

main(prog_name="toolmend")
