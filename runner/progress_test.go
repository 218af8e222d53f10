package runner

import "testing"

func BenchmarkReportProgress(b *testing.B) {
	for i := range b.N {
		ReportProgress(i, b.N)
	}
}
