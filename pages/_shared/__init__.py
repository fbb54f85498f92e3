"""What all pages share: navigation, the sidebar, workspaces, background jobs and widgets."""
