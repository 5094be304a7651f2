"""Cases written in the browser. They wait here until `goldgate pull` brings them to a suite file."""
