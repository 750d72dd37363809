"""The ways in which models write a call as text. Each module reads one syntax, which several families share."""

from toolmend.reading.formats.headed import read_headed
from toolmend.reading.formats.objects import read_objects
from toolmend.reading.formats.python import read_python
from toolmend.reading.formats.tags import read_element, read_glm, read_named, read_tags
from toolmend.reading.formats.written import Reader

READERS: tuple[Reader, ...] = (read_python, read_objects, read_tags, read_named, read_headed, read_glm, read_element)
