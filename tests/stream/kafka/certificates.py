"""A throwaway certificate authority, made with the openssl command."""

import subprocess

KEY_PASSWORD = "key-secret-81"
_NEW_KEY = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -days 2"
_CA_CONFIG = "[ca]\ndefault_ca=test\n[test]\ndatabase=index.txt\ndefault_md=sha256\ndefault_crl_days=2\n"


def make_certificates(folder):
    """ca.crt; broker.pem; client.crt with client.key; stranger.crt, an unrelated authority; revoked.crl."""

    def openssl(arguments):
        subprocess.run(["openssl", *arguments.split()], cwd=folder, check=True, capture_output=True)

    for name in ("ca", "stranger"):
        usage = "-addext keyUsage=keyCertSign,cRLSign"
        openssl(f"req -x509 {_NEW_KEY} -nodes -subj /CN={name} {usage} -keyout {name}.key -out {name}.crt")
    signed = "-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
    for name, lock in (("broker", "-nodes"), ("client", f"-passout pass:{KEY_PASSWORD}")):
        openssl(f"req -x509 {_NEW_KEY} {lock} -subj /CN={name} {signed} -keyout {name}.key -out {name}.crt")
    (folder / "broker.pem").write_text((folder / "broker.key").read_text() + (folder / "broker.crt").read_text())
    (folder / "ca.cnf").write_text(_CA_CONFIG)
    (folder / "index.txt").touch()
    authority = "ca -config ca.cnf -cert ca.crt -keyfile ca.key"
    openssl(f"{authority} -gencrl -out clean.crl")
    openssl(f"{authority} -revoke broker.crt")
    openssl(f"{authority} -gencrl -out revoked.crl")
