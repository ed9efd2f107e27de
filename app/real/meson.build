# Real Chromium and real Node.
