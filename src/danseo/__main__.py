from danseo.cli import main

raise SystemExit(main())
