package envelope

import "bytes"

// DropHeld keeps only the start of each line whose last piece has not come. That still names a request.
func (d *Decoder) DropHeld() {
	const kept = 4 << 10
	for i := range d.Partial {
		if line := &d.Partial[i]; len(line.Text) > kept {
			line.Text = bytes.Clone(line.Text[:kept])
			line.Cut = true
		}
	}
}
