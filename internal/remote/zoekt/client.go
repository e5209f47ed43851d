package zoekt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/terraphim/tkg/internal/sys/safefile"
	"github.com/terraphim/tkg/internal/text/words"
)

const (
	// maxReplyBytes bounds one reply, which holds its files whole.
	maxReplyBytes = 256 << 20
	// serverTime is how long Zoekt may search before it returns what it has.
	serverTime = 10 * time.Second
	clientTime = time.Minute
	// Zoekt's own defaults for the matches in one shard and in all. Left unset, its JSON API picks far lower ones.
	shardMatches = 100_000
	totalMatches = 1_000_000
)

// Client asks one zoekt-webserver, through the JSON API that its -rpc flag turns on.
type Client struct {
	endpoint *url.URL
	token    string
	http     *http.Client
}

// NewClient returns a client of the server at address. A user and password in the address, or else
// a token that is not empty, go with each request.
func NewClient(address, token string) (*Client, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("the Zoekt server's address must be like http://localhost:6070")
	}
	base.Path, base.RawPath = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/api/search"), ""
	return &Client{endpoint: base.JoinPath("api/search"), token: token, http: &http.Client{
		Timeout:       clientTime,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// ask is one query and how many files are wanted from it.
type ask struct {
	query string
	files int
	// byFrequency has Zoekt rank by BM25, and not by its default signals.
	byFrequency bool
	namesOnly   bool
}

// file and found have the fields of Zoekt's FileMatch and SearchResult that tkg uses.
type file struct {
	Repository, FileName string
	Content              []byte
}

func (f file) source() string { return f.Repository + "/" + f.FileName }

type found struct {
	Files []file
	// FileCount counts the files that matched, sent or not.
	FileCount                            int
	Crashes, FilesSkipped, ShardsSkipped int
}

// gap says why the result may lack files that match, or is empty.
func (f *found) gap() string {
	switch {
	case f.Crashes > 0:
		return "some of Zoekt's shards failed or are still loading"
	case f.ShardsSkipped+f.FilesSkipped > 0:
		return "Zoekt stopped at its limit on time or matches before it had seen every file"
	}
	return ""
}

func (c *Client) search(ctx context.Context, a ask) (*found, error) {
	type options struct {
		Whole, UseBM25Scoring                                      bool
		MaxDocDisplayCount, ShardMaxMatchCount, TotalMaxMatchCount int
		MaxWallTime                                                time.Duration
	}
	body, err := json.Marshal(struct {
		Q    string
		Opts options
	}{a.query, options{!a.namesOnly, a.byFrequency, a.files, shardMatches, totalMatches, serverTime}})
	if err != nil {
		return nil, err
	}
	result, err := c.post(ctx, body)
	if err != nil {
		return nil, fmt.Errorf("cannot search Zoekt at %s: %w", c.endpoint.Host, err)
	}
	return result, nil
}

func (c *Client) post(ctx context.Context, body []byte) (*found, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.token != "" && c.endpoint.User == nil {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // the wrapper repeats the address, which may hold a secret
	}
	defer response.Body.Close()
	data, err := safefile.ReadAll(response.Body, maxReplyBytes)
	if err != nil {
		return nil, fmt.Errorf("its reply: %w", err)
	}
	var reply struct {
		Result *found
		Error  string
	}
	err = json.Unmarshal(data, &reply)
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return nil, fmt.Errorf("status %d; set TKG_ZOEKT_TOKEN, or put a user and password in the address", status)
	case reply.Error != "":
		return nil, fmt.Errorf("it says: %.300s", words.Printable(reply.Error))
	case err != nil || reply.Result == nil || status != http.StatusOK:
		const remedy = "check the address, and that zoekt-webserver runs with -rpc"
		return nil, fmt.Errorf("status %d with no search result; %s", status, remedy)
	}
	return reply.Result, nil
}
