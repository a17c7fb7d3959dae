"""Own recordings: pose logs, videos and folders of images."""
