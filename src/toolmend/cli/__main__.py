from toolmend.cli import main

if __name__ == "__main__":  # Where processes are spawned, each imports this module again.
    main(prog_name="toolmend")
