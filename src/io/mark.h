// Frusta's mark on the PNG pictures that it saves. Depth, ids and normals are data, and have none.
#ifndef FRUSTA_IO_MARK_H
#define FRUSTA_IO_MARK_H

// A whole chunk, which follows the header. By its type's capitals, decoders skip it, and an editor that changes the
// pixels must drop it.
#define FR_MARK_CHUNK "\0\0\0\6frUSFrusta\xcf\x7e\xc8\xdf"
#define FR_MARK_BYTES (sizeof FR_MARK_CHUNK - 1)

#endif
