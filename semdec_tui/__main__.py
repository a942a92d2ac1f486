from semdec_tui.cli import main

raise SystemExit(main())
