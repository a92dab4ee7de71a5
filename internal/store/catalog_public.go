package store

import "context"

// ShareCatalog hands a catalog to the server, where it outlives whoever imported it, and lists it for everyone or not.
func (s *Store) ShareCatalog(ctx context.Context, id string, listed bool) error {
	return affected(s.writer.ExecContext(ctx, `UPDATE catalogs SET owner_id = ?, public = ? WHERE id = ?`, ServerOwner, listed, id))
}
