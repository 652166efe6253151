<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article">
  <front>
    <article-meta>
      <article-id pub-id-type="doi">10.5555/sample.6</article-id>
      <title-group><article-title>A made-up trial of text reminders in rural clinics</article-title></title-group>
      <contrib-group>
        <contrib contrib-type="author"><name><surname>Example</surname><given-names>Noor</given-names></name></contrib>
        <contrib contrib-type="author"><name><surname>Sample</surname><given-names>Pavel</given-names></name></contrib>
      </contrib-group>
      <abstract><p>This sample article, its authors and its awards are invented.</p></abstract>
      <funding-group>
        <award-group>
          <funding-source>Wellcome Trust</funding-source>
          <award-id>219876/Z/19/Z</award-id>
        </award-group>
      </funding-group>
    </article-meta>
  </front>
  <body>
    <sec><title>Results</title><p>Fewer appointments were missed. The trial is registered at ClinicalTrials.gov (NCT09876543).</p></sec>
  </body>
  <back>
    <sec>
      <title>Funding</title>
      <p>The trial was funded by the Medical Research Council (grant 2019-044) and by the Ministry of Health (project
        HR-19-0236). N.E. was supported by the Lakeside Clinics Charitable Fund.</p>
    </sec>
  </back>
</article>
