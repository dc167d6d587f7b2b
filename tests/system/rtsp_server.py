"""GStreamer's RTSP server on loopback, for Debian's own Python: `rtsp_server.py PORT FILE USER PASSWORD`.

It reads the picture anew for each frame.
"""

import sys
import time
from pathlib import Path

import gi

gi.require_versions({"Gst": "1.0", "GstRtspServer": "1.0"})
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

port, picture, user, password = sys.argv[1:]


def send_frame(camera, _):
    time.sleep(1 / 30)
    camera.emit("push-buffer", Gst.Buffer.new_wrapped(Path(picture).read_bytes()))


def start_filming(_, media):
    media.get_element().get_by_name("camera").connect("need-data", send_frame)


Gst.init(None)
factory, auth, token = GstRtspServer.RTSPMediaFactory(), GstRtspServer.RTSPAuth(), GstRtspServer.RTSPToken()
factory.set_launch(  # a source that is not live can stamp a frame far ahead, and the stream then waits for it
    "appsrc name=camera is-live=true do-timestamp=true format=time"
    " caps=image/jpeg,width=320,height=240,framerate=30/1 ! rtpjpegpay name=pay0"
)
factory.connect("media-configure", start_filming)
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
