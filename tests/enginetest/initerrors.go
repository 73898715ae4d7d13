package enginetest

// InitErrors returns the errors that state holds from a create or update that failed part of the way.
func (r *Resource) InitErrors() []string { return r.state.initErrors }

// LoadInitErrors adds such errors to a loaded resource. The engine updates one that has any, whatever its diff.
func (r *Resource) LoadInitErrors(reasons []string) { r.state.initErrors = reasons }
