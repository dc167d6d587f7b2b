"""GStreamer's RTSP server on loopback, for Debian's own Python: `rtsp_server.py PORT FILE USER PASSWORD`.

It reads the picture anew for each frame.
"""

import sys

import gi

gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

port, picture, user, password = sys.argv[1:]
Gst.init(None)
factory, auth, token = GstRtspServer.RTSPMediaFactory(), GstRtspServer.RTSPAuth(), GstRtspServer.RTSPToken()
factory.set_launch(
    f"multifilesrc location={picture} do-timestamp=true caps=image/jpeg,width=320,height=240,framerate=30/1"
    " ! identity sleep-time=33000 ! rtpjpegpay name=pay0"
)
rights = GstRtspServer.RTSPPermissions()
for right in ("access", "construct"):
    rights.add_permission_for_role(user, f"media.factory.{right}", True)
factory.set_permissions(rights)
token.set_string("media.factory.role", user)
auth.add_basic(GstRtspServer.RTSPAuth.make_basic(user, password), token)
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
server.set_auth(auth)
server.get_mount_points().add_factory("/left", factory)
server.attach(None)
GLib.MainLoop().run()
