"""Uploads a release to the Hugging Face Hub, and tags it."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi, RepoFile
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from exporters import card, configs, manifest, staging
from exporters.manifest import Manifest
from store.errors import LongtailError

_FILES_A_COMMIT = 100  # the Hub checks each one, and gives up on a commit after a minute
_OUR_FOLDERS = ("data/", "charts/", "tables/", *(f"{config}/" for config in configs.FIELDS))


def verified_files(
    folder: Path, written: Manifest, on_progress: Callable[[int, int], None]
) -> dict[str, int]:
    """What would be uploaded, with sizes in bytes. Nothing else that lies in the folder is."""
    for done, (name, file) in enumerate(written.files.items(), start=1):
        if not (folder / name).is_file() or staging.sha256_of(folder / name) != file.sha256:
            raise LongtailError(
                f"{folder / name}: missing, or differs from its checksum. Delete it, and export again."
            )
        on_progress(done, len(written.files))
    names = [*written.files, card.FILE_NAME, manifest.CHECKSUMS, manifest.FILE_NAME]
    return {name: (folder / name).stat().st_size for name in names}


def check_name(repo: str) -> None:
    try:
        validate_repo_id(repo)
    except ValueError as error:
        raise LongtailError(f"{repo!r} is not like OWNER/NAME ({error})") from error


def tag_of(written: Manifest) -> str:
    return f"v{written.version}"


def upload(folder: Path, written: Manifest, names: list[str], repo: str, *, is_public: bool) -> str:
    """Returns the address. Files that an earlier try has sent are not sent again."""
    try:
        return _upload(HfApi(), folder, written, names, repo, is_public)
    except LongtailError:
        raise
    except Exception as error:  # the client has many kinds, and so has each transport under it
        cause = next(filter(None, map(str.strip, reversed(str(error).splitlines()))), type(error).__name__)
        raise LongtailError(
            f"{repo}: the upload did not finish ({cause}). If you are signed in (`hf auth login`) with the "
            "right to write there, run this again: it goes on where it stopped."
        ) from error


def _upload(api: HfApi, folder: Path, written: Manifest, names: list[str], repo: str, is_public: bool) -> str:
    # Not private first: the Hub gives a free account far less room for that.
    address = api.create_repo(repo, private=not is_public, repo_type="dataset", exist_ok=True)
    repo, tag = address.repo_id, tag_of(written)
    is_private = api.dataset_info(repo).private
    if not (is_private or is_public):
        raise LongtailError(f"{repo} is public. Nothing was uploaded; pass --public if that is meant.")

    def blobs(revision: str) -> dict[str, str]:
        tree = api.list_repo_tree(repo, recursive=True, revision=revision, repo_type="dataset")
        return {entry.path: entry.blob_id for entry in tree if isinstance(entry, RepoFile)}

    if tag not in (ref.name for ref in api.list_repo_refs(repo, repo_type="dataset").tags):
        outdated = [name for name in blobs("main") if name.startswith(_OUR_FOLDERS) and name not in names]
        commit_id = _commit(api, repo, folder, names, outdated, f"Release {written.version}")
        if absent := set(names) - set(blobs(commit_id)):
            raise LongtailError(
                f"{repo} did not take {min(absent)}, so nothing is tagged. If its .gitignore names that "
                "file, change that and run this again."
            )
        api.create_tag(repo, tag=tag, revision=commit_id, repo_type="dataset")
    elif blobs(tag).get(manifest.CHECKSUMS) != _git_id((folder / manifest.CHECKSUMS).read_bytes()):
        raise LongtailError(
            f"{repo} has other data as {tag}, which people may cite. Export with another --version."
        )
    if is_public and is_private:
        api.update_repo_settings(repo, private=False, repo_type="dataset")
    return str(address)


def _commit(api: HfApi, repo: str, folder: Path, names: list[str], outdated: list[str], message: str) -> str:
    """Returns the last commit's id. The first is made only when all the large files have arrived."""
    additions = [CommitOperationAdd(name, folder / name) for name in names]
    api.preupload_lfs_files(repo, additions, repo_type="dataset", free_memory=False)
    operations: list[CommitOperation] = [*map(CommitOperationDelete, outdated), *additions]
    for start in range(0, len(operations), _FILES_A_COMMIT):
        some = operations[start : start + _FILES_A_COMMIT]
        commit = api.create_commit(repo, some, commit_message=message, repo_type="dataset")
    return commit.oid


def _git_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()
