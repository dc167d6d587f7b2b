"""The page's certificate. No authority could vouch for a table's address, so it signs its own."""

import socket
import ssl
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from tracker.web.keys import kept_secret

NAME = "twintouch"  # a monitor checks this one, since the table's address may change
VALID = datetime(2020, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)  # many boards have no clock
PEM = serialization.Encoding.PEM


class Certificate:
    """Its file holds the private key too."""

    def __init__(self, path: Path) -> None:
        both = kept_secret(path, _context_of, _self_signed)
        self.context, public = _context_of(both), x509.load_pem_x509_certificate(both)
        self.text = public.public_bytes(PEM).decode()
        self.fingerprint = public.fingerprint(hashes.SHA256()).hex(" ").upper()


def _context_of(both: bytes) -> ssl.SSLContext | None:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.TemporaryDirectory() as folder:  # ssl reads only files, and ours may not be stored
        (file := Path(folder, "both.pem")).write_bytes(both)
        try:
            context.load_cert_chain(file, password="")
        except ssl.SSLError:
            return None
    return context


def _self_signed() -> bytes:
    key, machine = ec.generate_private_key(ec.SECP256R1()), socket.gethostname()
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, NAME)])
    names = [x509.DNSName(each) for each in (NAME, machine, f"{machine}.local") if each.isascii()]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(VALID[0])
        .not_valid_after(VALID[1])
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    private = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(PEM) + private
