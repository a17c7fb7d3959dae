"""The certificate for HTTPS: a given one, checked, or one that the project signs itself."""

import ipaddress
import socket
import ssl
from collections.abc import Collection
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509 import oid

from store.errors import LongtailError
from store.tables import now

_LIFETIME = timedelta(days=365)
_RENEWAL = timedelta(days=14)


class Certificate(NamedTuple):
    file: Path
    key_file: Path

    @property
    def fingerprint(self) -> str:
        return _read(self.file).fingerprint(hashes.SHA256()).hex()


def given(file: Path, key_file: Path | None) -> Certificate:
    """Without a key file, the key is in the certificate's."""
    certificate = Certificate(file, key_file or file)
    try:
        ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(*certificate, password="")
    except OSError as error:
        raise LongtailError(
            f"{' and '.join(map(str, dict.fromkeys(certificate)))}: not a certificate with its "
            f"unencrypted key, in PEM format ({error.strerror})."
        ) from error
    return certificate


def self_signed(folder: Path, host: str) -> Certificate:
    """It is kept while it fits, so that each browser asks only once."""
    certificate = Certificate(folder / "certificate.pem", folder / "key.pem")
    if certificate.file.exists():
        kept = _read(certificate.file)
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if _general_name(host) in names and kept.not_valid_after_utc > now() + _RENEWAL:
            return certificate
    addresses = (
        one for some in psutil.net_if_addrs().values() for one in some if one.family == socket.AF_INET
    )
    _write(certificate, dict.fromkeys([host, "localhost", *(one.address for one in addresses)]))
    return certificate


def _write(certificate: Certificate, hosts: Collection[str]) -> None:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(oid.NameOID.COMMON_NAME, "LongTail Annotator")])
    validity = (now() - timedelta(days=1), now() + _LIFETIME)
    signed = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number(), *validity)
        .add_extension(x509.SubjectAlternativeName(map(_general_name, hosts)), critical=False)
        # Whoever trusts it trusts it for this server alone.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([oid.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    certificate.file.parent.mkdir(exist_ok=True)
    certificate.file.unlink(missing_ok=True)  # so that it never stands beside another's key
    certificate.key_file.touch(0o600)
    certificate.key_file.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    certificate.file.write_bytes(signed.public_bytes(pem))


def _read(file: Path) -> x509.Certificate:
    return x509.load_pem_x509_certificate(file.read_bytes())


def _general_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())
